#pragma once

#include "belay/device/chip.h"

namespace belay {

// What one core runs. `arguments` is the launch's packed parameter list.
using KernelEntry = void (*)(const void* arguments);

// A compiled kernel. Each block of a launch gets the given numbers of cores.
struct Kernel {
  const char* name;
  Arch arch;
  uint8_t cubes_per_block;    // 0 or 1.
  uint8_t vectors_per_block;  // 0, 1 or 2.
  KernelEntry cube_entry;
  KernelEntry vector_entry;
  bool auto_sync;  // Compiled with the synchronisation that the vendor's compiler inserts by default.
  uint8_t extra_ub_kibibytes = 0;  // What compile options have freed of the 950's reserved UB.
};

struct Extent3 {
  uint32_t x, y, z;
};

// The shape of one launch.
struct Grid {
  uint32_t blocks;            // For a SIMT kernel, the product of `simt_blocks`.
  uint32_t dynamic_ub_bytes;  // UB asked for at the launch.
  Extent3 simt_blocks;        // All zero unless this is a SIMT kernel.
  Extent3 simt_threads;
};

}  // namespace belay
