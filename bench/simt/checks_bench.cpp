// The cost of checks on SIMT functions of several shapes. Each block has little to do, which is when they
// cost most.

#include <fmt/format.h>

#include <algorithm>

#include "belay/device/local_array.h"
#include "device/global_memory.h"
#include "simt_api/asc_simt.h"
#include "support/compare.h"
#include "support/launch.h"

namespace belay::bench {
namespace {

constexpr uint32_t kTile = 16, kThreads = kTile * kTile, kSide = 256, kCount = kSide * kSide;

uint32_t first_index() { return blockIdx.x * blockDim.x + threadIdx.x; }
uint32_t row_in(uint32_t side) { return blockIdx.x / (side / kTile) * kTile + threadIdx.y; }
uint32_t column_in(uint32_t side) { return blockIdx.x % (side / kTile) * kTile + threadIdx.x; }

__simt_vf__ void guarded(float* z, const float* x, uint32_t count) {
  if (const uint32_t i = first_index(); i < count) z[i] = x[i] + 1;
}

__simt_vf__ void in_chunks(float* z, const float* x, uint32_t length) {
  for (uint32_t i = first_index() * length, end = i + length; i < end; ++i) z[i] = 2 * x[i];
}

__simt_vf__ void stencil(float* z, const float* x, uint32_t count) {
  for (uint32_t i = first_index(); i < count; i += gridDim.x * blockDim.x)
    z[i] = x[i] + (i > 0 ? x[i - 1] : 0) + (i + 1 < count ? x[i + 1] : 0);
}

__simt_vf__ void transpose(float* z, const float* x, uint32_t side) {
  const uint32_t row = row_in(side), column = column_in(side);
  if (row < side && column < side) z[row * side + column] = x[column * side + row];
}

__simt_vf__ void tree_sum(float* z, const float* x, uint32_t) {
  float (&sums)[kThreads] = static_array<Space::UB>([] {});
  sums[threadIdx.x] = x[first_index()];
  for (uint32_t half = blockDim.x / 2; half > 0; half /= 2) {
    asc_syncthreads();
    if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
  }
  if (threadIdx.x == 0) z[blockIdx.x] = sums[0];
}

__simt_vf__ void square(float* z, const float* x, uint32_t side) {
  float (&left)[kTile][kTile] = static_array<Space::UB>([] {});
  float (&right)[kTile][kTile] = static_array<Space::UB>([] {});
  const uint32_t row = row_in(side), column = column_in(side);
  float sum = 0;
  for (uint32_t done = 0; done < side; done += kTile) {
    left[threadIdx.y][threadIdx.x] = x[row * side + done + threadIdx.x];
    right[threadIdx.y][threadIdx.x] = x[(done + threadIdx.y) * side + column];
    asc_syncthreads();
    for (uint32_t k = 0; k < kTile; ++k) sum += left[threadIdx.y][k] * right[k][threadIdx.x];
    asc_syncthreads();
  }
  z[row * side + column] = sum;
}

template <auto function>
void measure(const char* name, uint32_t blocks, dim3 threads, uint32_t size) {
  const auto allocate = [] {
    return reinterpret_cast<float*>(allocate_global(kCount * sizeof(float), 0, 0));
  };
  float *const x = allocate(), *const z = allocate();
  std::fill_n(x, kCount, 1);
  const auto on_device = [=](bool check) {
    return [=] {
      launch({.blocks = blocks, .check = check, .threads = 1},
             [=] { asc_vf_call<function>(threads, z, x, size); });
    };
  };
  compare(fmt::format("SIMT {}, 64K, checks on against off", name), on_device(false), on_device(true));
  for (const float* data : {x, z}) free_global(data, Reuse::AtOnce);
}

const Suite suite([] {
  measure<guarded>("one element a thread", kCount / 1024, dim3(1024), kCount - 7);
  measure<in_chunks>("16 elements a thread", kCount / 16 / kThreads, dim3(kThreads), 16);
  measure<stencil>("stencil", 56, dim3(kThreads), kCount);
  measure<transpose>("transpose without a tile", kCount / kThreads, dim3(kTile, kTile), kSide);
  measure<tree_sum>("sum by halves", kCount / kThreads, dim3(kThreads), 0);
  measure<square>("tiled product", kCount / kThreads, dim3(kTile, kTile), kSide);
});

}  // namespace
}  // namespace belay::bench
