// SIMT functions as users write them, for against_torch.py. Each runs on all cores of a 950 and one host
// thread.

#include "belay/device/local_array.h"
#include "device/global_memory.h"
#include "simt_api/asc_simt.h"
#include "support/launch.h"

namespace {

constexpr uint32_t kBlocks = 56, kThreads = 1024, kBins = 256, kRow = 1024;

uint32_t first_index() { return blockIdx.x * blockDim.x + threadIdx.x; }
uint32_t stride() { return gridDim.x * blockDim.x; }

__simt_vf__ void add(volatile float* z, const float* x, const float* y, uint32_t count) {
  for (uint32_t i = first_index(); i < count; i += stride()) z[i] = x[i] + y[i];
}

__simt_vf__ void exponential(float* z, const float* x, const float*, uint32_t count) {
  for (uint32_t i = first_index(); i < count; i += stride()) z[i] = expf(x[i]);
}

__simt_vf__ void gather(float* z, const float* x, const int64_t* index, uint32_t count) {
  for (uint32_t i = first_index(); i < count; i += stride()) z[i] = x[index[i]];
}

__simt_vf__ void scatter(float* z, const float* x, const int64_t* index, uint32_t count) {
  for (uint32_t i = first_index(); i < count; i += stride()) z[index[i]] = x[i];
}

__simt_vf__ void sum(float* total, const float* x, const float*, uint32_t count) {
  float (&partial)[warpSize] = belay::static_array<belay::Space::UB>([] {});
  float own = 0;
  for (uint32_t i = first_index(); i < count; i += stride()) own += x[i];
  own = asc_reduce_add(own);
  if (laneid() == 0) partial[threadIdx.x / warpSize] = own;
  asc_syncthreads();
  if (threadIdx.x >= warpSize) return;
  own = partial[threadIdx.x];
  for (int step = warpSize / 2; step > 0; step /= 2) own += asc_shfl_down(own, step);
  if (threadIdx.x == 0) asc_atomic_add(total, own);
}

__simt_vf__ void histogram(int32_t* bins, const uint8_t* x, const float*, uint32_t count) {
  int32_t (&own)[kBins] = belay::static_array<belay::Space::UB>([] {});
  if (threadIdx.x < kBins) own[threadIdx.x] = 0;
  asc_syncthreads();
  for (uint32_t i = first_index(); i < count; i += stride()) asc_atomic_add(&own[x[i]], 1);
  asc_syncthreads();
  if (threadIdx.x < kBins) asc_atomic_add(&bins[threadIdx.x], own[threadIdx.x]);
}

// Of a matrix with rows of kRow, through a tile in UB.
__simt_vf__ void transpose(float* z, const float* x, const float*, uint32_t count) {
  float (&tile)[warpSize][warpSize + 1] = belay::static_array<belay::Space::UB>([] {});
  const uint32_t rows = count / kRow, across = kRow / warpSize;
  for (uint32_t number = blockIdx.x; number < count / kThreads; number += gridDim.x) {
    const uint32_t row = number / across * warpSize, column = number % across * warpSize;
    tile[threadIdx.y][threadIdx.x] = x[(row + threadIdx.y) * kRow + column + threadIdx.x];
    asc_syncthreads();
    z[(column + threadIdx.y) * rows + row + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
    asc_syncthreads();
  }
}

template <auto function, class Z, class X, class Y>
void run(void (*)(Z*, X*, Y*, uint32_t), dim3 threads, bool check, void* z, void* x, void* y,
         uint32_t count) {
  belay::bench::launch({.blocks = kBlocks, .check = check, .threads = 1}, [=] {
    asc_vf_call<function>(threads, static_cast<Z*>(z), static_cast<X*>(x), static_cast<Y*>(y), count);
  });
}

}  // namespace

#define EXPORT(function, ...)                                                            \
  extern "C" void run_##function(int check, void* z, void* x, void* y, uint32_t count) { \
    run<function>(function, dim3(__VA_ARGS__), check, z, x, y, count);                   \
  }
EXPORT(add, kThreads)
EXPORT(exponential, kThreads)
EXPORT(gather, kThreads)
EXPORT(scatter, kThreads)
EXPORT(sum, kThreads)
EXPORT(histogram, kThreads)
EXPORT(transpose, warpSize, warpSize)

extern "C" void* allocate(uint32_t bytes) { return belay::allocate_global(bytes, bytes, 0); }
