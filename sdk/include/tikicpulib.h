// The CPU debug interface: kernels are run without streams, on memory that the host reads and writes
// directly.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#include "belay/runtime/cpu_debug.h"
#include "kernel_operator.h"

enum class KernelMode { MIX_MODE = 0, AIC_MODE, AIV_MODE, MIX_AIC_1_1 };

namespace AscendC {

using ::KernelMode;

inline void* GmAlloc(size_t size) { return belay::allocate_for_cpu_debug(size); }
inline void GmFree(void* ptr) { belay::free_for_cpu_debug(ptr); }

// A kernel runs on the cores that it would have on the card. A mode can only narrow a mixed kernel to one
// kind.
inline void SetKernelMode(KernelMode mode) {
  static constexpr belay::CoreKind kCube = belay::CoreKind::Cube;
  static constexpr belay::CoreKind kVector = belay::CoreKind::Vector;
  belay::cpu_debug_cores = mode == KernelMode::AIC_MODE   ? &kCube
                           : mode == KernelMode::AIV_MODE ? &kVector
                                                          : nullptr;
}

}  // namespace AscendC

#define ICPU_SET_TILING_KEY(key) (::belay_tiling_key = (key))
#define ICPU_RUN_KF(kernel, blocks, ...) \
  (::belay::PendingLaunch::at_once(blocks, ::belay::cpu_debug_cores), (kernel)(__VA_ARGS__))
