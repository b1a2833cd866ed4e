#include <random>
#include <span>

#include "c_api/asc_simd.h"
#include "support/run_kernel.h"

namespace belay::testing {
namespace {

constexpr int M = 16, K = 32, N = 48;

template <class T = half>
T* at(uint64_t offset) {
  return reinterpret_cast<T*>(offset);
}

void multiply(float* c, const half* a, const half* b, uint8_t relu) {
  asc_set_gm2l1_nz_para(uint64_t{M} << 32 | 1 << 16 | 1);
  asc_copy_gm2l1_nd2nz(at(0), a, K * sizeof(half), 0, M, K, 0, false);
  asc_set_gm2l1_nz_para(uint64_t{N} << 32 | 1 << 16 | 1);
  asc_copy_gm2l1_dn2nz_sync(at(4096), b, N * sizeof(half), 0, N, K, 0, false);
  asc_copy_l12l0a(at(0), at(0), 0, 0, M / 16, K / 16, M / 16, M / 16);
  asc_copy_l12l0b_sync(at(0), at(4096), 0, 0, N / 16, K / 16, N / 16, N / 16);
  asc_mmad_sync(at<float>(0), at(0), at(0), M, K, N, 0, true, false, true);
  asc_set_l0c2gm_nz2nd(1, 0, 0);
  asc_copy_l0c2gm(c, at<float>(0), N, M, N, M, 0, 0, 0, NoQuant, relu, false, true, 0, 0, false, 0, false,
                  false, false, false);
}

TEST(CApi, MultipliesMatrices) {
  std::mt19937 random(3);
  half a[M][K], b[K][N];
  float c[M][N];
  for (half& x : std::span(a[0], M * K)) x = static_cast<int>(random() % 9) - 4;
  for (half& x : std::span(b[0], K * N)) x = static_cast<int>(random() % 9) - 4;
  run_kernel({}, [&] { multiply(c[0], a[0], b[0], 1); });
  for (int i = 0; i < M * N; ++i) {
    float sum = 0;
    for (int k = 0; k < K; ++k) sum += a[i / N][k] * b[k][i % N];
    ASSERT_EQ(c[i / N][i % N], std::max(sum, 0.0f)) << i;
  }
  EXPECT_TRUE(reports(faults_of({}, [&] { multiply(c[0], a[0], b[0], 2); }), Rule::Unsupported, "slope"));
}

}  // namespace
}  // namespace belay::testing
