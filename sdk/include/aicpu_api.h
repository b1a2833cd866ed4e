// What the kernels of .aicpu files may call, beside the C and C++ libraries.
#pragma once

#include "belay/instructions/debug.h"
#include "belay/runtime/aicpu_launch.h"

namespace belay {
void print_from_aicpu(const Message& message);
}

namespace AscendC {

template <class... Args>
void printf(const char* format, Args... args) {
  const belay::PrintArgument arguments[] = {args..., 0};
  belay::print_from_aicpu({format, arguments, sizeof...(Args)});
}

inline void DataStoreBarrier() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

}  // namespace AscendC

#undef assert
#define assert(...) ((__VA_ARGS__) ? void() : ::belay::fail_aicpu_assertion(__FILE__, __LINE__, #__VA_ARGS__))
