#include <numeric>

#include "c_api/asc_simd.h"
#include "support/run_kernel.h"

namespace belay::testing {
namespace {

template <class T = float>
T* ub(uint64_t offset) {
  return reinterpret_cast<T*>(asc_get_phy_buf_addr(offset));
}

TEST(CApi, ComputesByCountAndByRepeat) {
  float in[128], out[128];
  int32_t whole[128];
  std::iota(in, in + 128, 0.0f);
  run_kernel({}, [&] {
    float *x = ub(0), *y = ub(512);
    asc_init();
    asc_copy_gm2ub_sync(x, in, sizeof(in));
    asc_duplicate_sync(y, 0.5f, 128);
    asc_fma_sync(y, x, x, 100);
    asc_set_vector_mask(0, 1);
    asc_sub_scalar_sync(y, y, 1, 2, 1, 1, 8, 8);
    asc_set_vector_mask(~0ULL, ~0ULL);
    asc_float2int32_ru_sync(ub<int32_t>(1024), y, 128);
    asc_copy_ub2gm(out, y, sizeof(out));
    asc_copy_ub2gm(whole, ub(1024), 1, 16, 0, 0);
  });
  for (int i = 0; i < 128; ++i) {
    const float expected = 0.5f + (i < 100 ? i * i : 0) - (i % 64 == 0);
    ASSERT_EQ(out[i], expected) << i;
    ASSERT_EQ(whole[i], expected + 0.5f) << i;
  }
}

TEST(CApi, ComparesSelectsAndReduces) {
  float in[64], sum = 0;
  std::iota(in, in + 64, -32.0f);
  run_kernel({}, [&] {
    float *x = ub(0), *zero = ub(256);
    asc_copy_gm2ub_align_sync(x, in, sizeof(in));
    asc_duplicate_sync(zero, 0, 64);
    asc_gt_sync(x, zero, 1, 1, 1, 1, 8, 8, 8);
    asc_select_sync(x, x, zero, 64);
    asc_repeat_reduce_sum_sync(zero, x, 64);
    asc_copy_ub2gm_align(&sum, zero, sizeof(sum));
  });
  EXPECT_EQ(sum, 31 * 16);
}

TEST(CApi, ReportsUnderItsOwnNames) {
  static float in[8];
  const auto unordered = [] {
    asc_copy_gm2ub(ub(0), in, sizeof(in));
    asc_abs(reinterpret_cast<float*>(32), reinterpret_cast<float*>(0), 8);
  };
  EXPECT_TRUE(reports(faults_of({}, unordered), Rule::PipeRace, "asc_abs"));
  EXPECT_TRUE(reports(faults_of({}, [] { asc_sync_wait(PIPE_V, PIPE_S, EVENT_ID0); }), Rule::Deadlock));
}

}  // namespace
}  // namespace belay::testing
