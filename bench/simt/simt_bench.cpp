// SIMT functions as users write them, each against the same work as a plain vectorised loop.

#include <fmt/format.h>

#include <numeric>
#include <vector>

#include "kernel_operator.h"
#include "simt_api/asc_simt.h"
#include "support/compare.h"
#include "support/launch.h"

namespace belay::bench {
namespace {

constexpr uint32_t kBlocks = 56, kThreads = 1024;

__simt_vf__ void add(int32_t* z, const int32_t* x, const int32_t* y, uint32_t count) {
  for (uint32_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    z[i] = x[i] + y[i];
}

__simt_vf__ void sum(int32_t* total, const int32_t* x, const int32_t*, uint32_t count) {
  int32_t own = 0;
  for (uint32_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    own += x[i];
  for (int step = warpSize / 2; step > 0; step /= 2) own += asc_shfl_down(own, step);
  asc_syncthreads();
  if (laneid() == 0) asc_atomic_add(total, own);
}

template <auto function>
auto on_device(int32_t* z, const int32_t* x, const int32_t* y, uint32_t count) {
  return [=] {
    launch({.blocks = kBlocks, .threads = 1}, [=] { asc_vf_call<function>(dim3(kThreads), z, x, y, count); });
  };
}

const Suite suite([] {
  for (const uint32_t count : {1 << 20, 16 << 20}) {
    std::vector<int32_t> x(count, 1), y(count, 2), z(count);
    compare(
        fmt::format("SIMT add, {}M", count >> 20),
        [&] { std::transform(x.begin(), x.end(), y.begin(), z.begin(), std::plus()); },
        on_device<add>(z.data(), x.data(), y.data(), count));
    compare(
        fmt::format("SIMT sum with shuffles and a barrier, {}M", count >> 20),
        [&] { z[0] = std::accumulate(x.begin(), x.end(), 0); },
        on_device<sum>(z.data(), x.data(), y.data(), count));
  }
});

}  // namespace
}  // namespace belay::bench
