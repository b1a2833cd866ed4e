#pragma once

#include <cstdint>
#include <optional>

#include "belay/device/region.h"

namespace belay {

// One allocation of global memory.
struct Allocation {
  Extent extent;            // The size that was asked for.
  uint64_t readable_bytes;  // With the padding that the allocator documents.
  uint64_t serial;          // Never used twice, although addresses are.
  bool freed;               // Freed allocations are remembered for a while, to name stale pointers.
};

// The allocation that holds `address` or ends at it. Safe from any thread, and quick for a repeated look-up.
std::optional<Allocation> find_allocation(const void* address);

}  // namespace belay
