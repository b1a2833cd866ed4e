// Tiled kernels in the C API, for against_torch.py. The 910B computes on UB, and the 950 in registers.

#include <algorithm>

#include "belay/device/local_array.h"
#include "c_api/asc_simd.h"
#include "support/launch.h"

namespace {

constexpr uint32_t kMostBlocks = 8, kTile = 4096;

#if __NPU_ARCH__ == 2201

void add(float* z, float* x, float* y, uint32_t count) { asc_add(z, x, y, count); }
void multiply(float* z, float* x, float* y, uint32_t count) { asc_mul(z, x, y, count); }
void divide(float* z, float* x, float* y, uint32_t count) { asc_div(z, x, y, count); }
void maximum(float* z, float* x, float* y, uint32_t count) { asc_max(z, x, y, count); }
void exponential(float* z, float* x, float*, uint32_t count) { asc_exp(z, x, count); }
void logarithm(float* z, float* x, float*, uint32_t count) { asc_log(z, x, count); }
void root(float* z, float* x, float*, uint32_t count) { asc_sqrt(z, x, count); }

#else

template <auto compute>
__simd_vf__ void in_registers(float* z, float* x, float* y, uint32_t count) {
  constexpr uint32_t kLanes = 64;
  vector_float a, b;
  for (uint16_t i = 0, times = (count + kLanes - 1) / kLanes; i < times; ++i) {
    vector_bool mask = asc_update_mask_b32(count);
    asc_loadalign(a, x + i * kLanes);
    if (y) asc_loadalign(b, y + i * kLanes);
    compute(a, b, mask);
    asc_storealign(z + i * kLanes, a, mask);
  }
}

#define IN_REGISTERS(name, ...)                                                                           \
  void name##_step(vector_float& a, [[maybe_unused]] vector_float& b, vector_bool& mask) { __VA_ARGS__; } \
  void name(float* z, float* x, float* y, uint32_t count) {                                               \
    asc_vf_call<in_registers<name##_step>>(z, x, y, count);                                               \
  }
IN_REGISTERS(add, asc_add(a, a, b, mask))
IN_REGISTERS(multiply, asc_mul(a, a, b, mask))
IN_REGISTERS(divide, asc_div(a, a, b, mask))
IN_REGISTERS(maximum, asc_max(a, a, b, mask))
IN_REGISTERS(exponential, asc_exp(a, a, mask))
IN_REGISTERS(logarithm, asc_ln(a, a, mask))
IN_REGISTERS(root, asc_sqrt(a, a, mask))

#endif

void order(pipe_t first, pipe_t second) {
  asc_sync_notify(first, second, EVENT_ID0);
  asc_sync_wait(first, second, EVENT_ID0);
}

template <auto compute, bool is_binary>
void kernel(float* z, const float* x, const float* y, uint32_t count) {
  float (&a)[kTile] = belay::static_array<belay::Space::UB>([] {});
  float (&b)[kTile] = belay::static_array<belay::Space::UB>([] {});
  float (&c)[kTile] = belay::static_array<belay::Space::UB>([] {});
  asc_init();
  const uint32_t share = count / block_num, length = std::min(share, kTile), bytes = length * sizeof(float);
  for (uint32_t at = block_idx * share, end = at + share; at < end; at += length) {
    asc_copy_gm2ub_align(a, x + at, bytes);
    if (is_binary) asc_copy_gm2ub_align(b, y + at, bytes);
    order(PIPE_MTE2, PIPE_V);
    compute(c, a, is_binary ? b : nullptr, length);
    order(PIPE_V, PIPE_MTE3);
    asc_copy_ub2gm_align(z + at, c, bytes);
    order(PIPE_MTE3, PIPE_MTE2);
  }
}

}  // namespace

#define EXPORT(function, is_binary)                                                            \
  extern "C" void run_##function(float* z, const float* x, const float* y, uint32_t count) {   \
    belay::bench::launch({.blocks = std::clamp(count / kTile, 1U, kMostBlocks), .threads = 1}, \
                         [=] { kernel<function, is_binary>(z, x, y, count); });                \
  }
EXPORT(add, true)
EXPORT(multiply, true)
EXPORT(divide, true)
EXPORT(maximum, true)
EXPORT(exponential, false)
EXPORT(logarithm, false)
EXPORT(root, false)
