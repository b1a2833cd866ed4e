#pragma once

#include "device/global_memory.h"

namespace belay {

// With checks on, memory for users holds poison. That is wasted on a caller that will write every byte.
enum class Contents : uint8_t { Poison, Anything };

// How far past the size asked for a kernel may read.
enum class Padding : uint8_t {
  Standard,  // What aclrtMalloc documents for the chip.
  Block,     // To a multiple of 32 bytes.
  Pool,      // What the frameworks' allocators leave: 32 bytes more, to a multiple of 512.
};

// Throws an Error that gives the device's size and use if the memory does not fit.
std::byte* allocate_device(int device, uint64_t bytes, Padding padding = Padding::Standard,
                           Contents contents = Contents::Poison);
// At once: nothing waits for work that still uses the memory.
void free_device(const void* address, Reuse reuse = Reuse::Late);

std::byte* allocate_pinned(uint64_t bytes);
void free_pinned(const void* address);

struct MemoryUse {
  uint64_t bytes;
  uint64_t peak_bytes;
  uint64_t total_bytes;
};
MemoryUse memory_use(int device);
void reset_peak_memory_use(int device);

// Throws an Error that calls the range `name` if it is null, freed, or leaves its allocation. Memory that the
// runtime did not allocate passes.
void check_range(const char* name, const void* address, uint64_t bytes);

}  // namespace belay
