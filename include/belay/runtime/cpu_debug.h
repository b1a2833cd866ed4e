// The state behind tikicpulib.h.
#pragma once

#include "belay/runtime/kernel_stub.h"

namespace belay {

extern const CoreKind* cpu_debug_cores;  // Null for all that the kernel has.

// Device memory, zeroed as the vendor's is. Failures are printed, and an allocation that fails gives null.
void* allocate_for_cpu_debug(size_t bytes);
void free_for_cpu_debug(void* address);

}  // namespace belay

// Set by ICPU_SET_TILING_KEY. In CPU mode TILING_KEY_VAR expands to it, and programs test that in #if, so it
// must be a plain name.
extern "C" uint64_t belay_tiling_key;
