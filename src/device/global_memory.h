#pragma once

#include <cstdint>
#include <optional>

#include "belay/device/region.h"

namespace belay {

// Stands for the device's number in allocations of pinned host memory.
constexpr int kHostDevice = -1;

// One allocation of global memory.
struct Allocation {
  Extent extent;            // The size that was asked for.
  uint64_t readable_bytes;  // With the padding that the allocator documents.
  uint64_t serial;          // Never used twice, although addresses are.
  bool freed;               // Freed allocations are remembered until their addresses are used again.
  int device = 0;
};

// The allocation that holds `address`, or whose unused tail does. Takes no lock.
std::optional<Allocation> find_allocation(const void* address);

// Returns memory aligned to 512 bytes and backed as it is touched. Throws an Error if the host refuses.
std::byte* allocate_global(uint64_t bytes, uint64_t readable_bytes, int device);

// Holding a freed block back lets stale pointers be recognised; using it at once keeps caches warm.
enum class Reuse : uint8_t { AtOnce, Late };
// Throws an Error that says what `address` is, unless it starts a live allocation.
Allocation free_global(const void* address, Reuse reuse);

// Gives the pages of freed blocks back to the system.
void trim_global_memory();

// Where other processes on the host can map an address from: a part of one anonymous file, which goes when
// the last of them closes it. A part never changes its place, so their mappings stay valid.
struct SharedPart {
  int descriptor;
  uint64_t file_offset;
  Extent extent;
};
// Makes later allocations shareable. Not the default, because shared memory seldom gets huge pages.
void share_global_memory();
std::optional<SharedPart> find_shared_part(const void* address);

}  // namespace belay
