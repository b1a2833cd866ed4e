#pragma once

#include "belay/device/chip.h"

namespace belay {

class Core;

// A core's memories lie this far apart in one mapping, UB first. The mapping is aligned to 4 GiB, so a UB
// pointer cut to 32 bits is the card's own address for it.
constexpr uint64_t kLocalWindowBytes = 1 << 20;

// What kernels read of the core that runs them, without a call into the library.
struct ThisCore {
  Core* core;           // Null outside a kernel.
  Core* direct_caller;  // The same, but null within a CompositeCall too.
  const Chip* chip;
  std::byte* local_base;
  uint32_t block_index;  // Counts vector cores singly, where `block_idx` counts blocks.
  uint32_t sub_block;
  uint32_t sub_blocks;

  std::byte* base_of(Space space) const { return local_base + static_cast<int>(space) * kLocalWindowBytes; }
};

// A shape, or a place in one, as SIMT code sees it.
struct Dim3 {
  constexpr Dim3(uint32_t x = 1, uint32_t y = 1, uint32_t z = 1) : x(x), y(y), z(z) {}

  uint32_t x, y, z;
};

extern __thread ThisCore this_core;
extern __thread int64_t block_idx;
extern __thread int64_t block_num;
// In SIMT code each vector core is a block.
extern __thread Dim3 blockIdx;
extern __thread Dim3 gridDim;

}  // namespace belay
