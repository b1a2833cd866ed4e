// The cost of checks on SIMT functions of several shapes. They do little but move data, which is when checks
// cost most.

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "belay/device/local_array.h"
#include "device/global_memory.h"
#include "simt_api/asc_simt.h"
#include "support/compare.h"
#include "support/launch.h"

namespace belay::bench {
namespace {

constexpr uint32_t kTile = 16, kThreads = kTile * kTile, kCores = 56;

uint32_t first_index() { return blockIdx.x * blockDim.x + threadIdx.x; }
uint32_t stride() { return gridDim.x * blockDim.x; }
uint32_t row_in(uint32_t side) { return blockIdx.x / (side / kTile) * kTile + threadIdx.y; }
uint32_t column_in(uint32_t side) { return blockIdx.x % (side / kTile) * kTile + threadIdx.x; }

__simt_vf__ void guarded(float* z, const float* x, uint32_t count) {
  if (const uint32_t i = first_index(); i < count) z[i] = x[i] + 1;
}

__simt_vf__ void in_chunks(float* z, const float* x, uint32_t length) {
  for (uint32_t i = first_index() * length, end = i + length; i < end; ++i) z[i] = 2 * x[i];
}

__simt_vf__ void stencil(float* z, const float* x, uint32_t count) {
  for (uint32_t i = first_index(); i < count; i += stride())
    z[i] = x[i] + (i > 0 ? x[i - 1] : 0) + (i + 1 < count ? x[i + 1] : 0);
}

__simt_vf__ void box_filter(float* z, const float* x, uint32_t side) {
  const size_t i = first_index();
  if (i + 2 * side + 2 >= side * side) return;
  const float *above = x + i, *middle = above + side, *below = middle + side;
  z[i] = above[0] + above[1] + above[2] + middle[0] + middle[1] + middle[2] + below[0] + below[1] + below[2];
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

__simt_vf__ void fill_masked(float* z, const float* x, uint32_t count) {
  for (uint32_t i = first_index(); i < count; i += stride()) {
    if (x[i] > 0.5f) z[i] = 0;
  }
}

// The data makes rows start a little early.
uint32_t ragged_start(const float* x, uint32_t row) {
  return row * kTile - (row == 0 ? 0 : static_cast<uint32_t>(4 * x[row]));
}

__simt_vf__ void ragged_rows(float* z, const float* x, uint32_t count) {
  for (uint32_t row = first_index(); row < count / kTile; row += stride()) {
    for (uint32_t i = ragged_start(x, row), end = ragged_start(x, row + 1); i < end; ++i) z[i] = 2 * x[i];
  }
}

__simt_vf__ void sort_tiles(float* z, const float* x, uint32_t) {
  float (&tile)[kThreads] = static_array<Space::UB>([] {});
  const uint32_t own = threadIdx.x;
  tile[own] = x[first_index()];
  for (uint32_t length = 2; length <= blockDim.x; length *= 2) {
    for (uint32_t distance = length / 2; distance > 0; distance /= 2) {
      asc_syncthreads();
      const uint32_t other = own ^ distance;
      if (other > own && (tile[own] > tile[other]) == ((own & length) == 0))
        std::swap(tile[own], tile[other]);
    }
  }
  asc_syncthreads();
  z[first_index()] = tile[own];
}

__simt_vf__ void fill_masked_rows(float* z, const float* x, uint32_t length) {
  for (uint32_t i = first_index() * length, end = i + length; i < end; ++i) {
    if (x[i] > 0.5f) z[i] = 0;
  }
}

__simt_vf__ void scatter_rows(float* z, const float* x, uint32_t length) {
  const uint32_t to = first_index() * 37 % stride();
  for (uint32_t i = 0; i < length; ++i) z[to * length + i] = x[first_index() * length + i];
}

void measure_all(uint32_t side) {
  const uint32_t count = side * side, tiles = count / kThreads;
  const auto allocate = [&] {
    return reinterpret_cast<float*>(allocate_global(count * sizeof(float), 0, 0));
  };
  float *const x = allocate(), *const z = allocate();
  std::generate_n(x, count, [random = std::minstd_rand()]() mutable { return random() % 1000 / 1000.0f; });

  const auto measure = [&]<auto function>(const char* name, uint32_t blocks, dim3 threads, uint32_t size) {
    const auto on_device = [=](bool check) {
      return [=] {
        launch({.blocks = blocks, .check = check, .threads = 1},
               [=] { asc_vf_call<function>(threads, z, x, size); });
      };
    };
    compare(fmt::format("SIMT {}, {}K, checks on against off", name, count >> 10), on_device(false),
            on_device(true));
  };
#define MEASURE(function, ...) measure.operator()<function>(__VA_ARGS__)
  MEASURE(guarded, "one element a thread", count / 1024, dim3(1024), count - 7);
  MEASURE(in_chunks, "16 elements a thread", tiles / 16, dim3(kThreads), 16);
  MEASURE(stencil, "stencil", kCores, dim3(kThreads), count);
  MEASURE(box_filter, "box filter, a warp a block", count / warpSize, dim3(warpSize), side);
  MEASURE(transpose, "transpose without a tile", tiles, dim3(kTile, kTile), side);
  MEASURE(tree_sum, "sum by halves", tiles, dim3(kThreads), 0);
  MEASURE(square, "tiled product", tiles, dim3(kTile, kTile), side);
  MEASURE(fill_masked, "masked fill", kCores, dim3(kThreads), count);
  MEASURE(ragged_rows, "ragged rows", kCores, dim3(kThreads), count);
  MEASURE(sort_tiles, "bitonic sort", tiles, dim3(kThreads), 0);
  MEASURE(fill_masked_rows, "masked fill, a row a thread", tiles / 64, dim3(kThreads), 64);
  MEASURE(scatter_rows, "scatter, a row a thread", tiles / 16, dim3(kThreads), 16);
  for (const float* data : {x, z}) free_global(data, Reuse::AtOnce);
}

const Suite suite([] {
  measure_all(256);
  measure_all(1024);
});

}  // namespace
}  // namespace belay::bench
