#pragma once

#include <cstddef>
#include <cstdint>

#include "belay/device/call.h"
#include "belay/device/this_core.h"

namespace belay {

// The addresses [begin, end).
struct Extent {
  std::byte* begin = nullptr;
  std::byte* end = nullptr;

  constexpr uint64_t size() const { return end - begin; }
  constexpr bool contains(Extent inner) const { return begin <= inner.begin && inner.end <= end; }
  constexpr bool overlaps(Extent other) const { return begin < other.end && other.begin < end; }
  constexpr bool operator==(Extent other) const { return begin == other.begin && end == other.end; }
};

// A piece of local memory that a queue hands out and takes back.
struct Buffer {
  Extent extent;
  Space space;
  bool released;  // Freed to its queue, and not allocated since.
};

// What a tensor or a raw pointer comes down to: where its data starts and how far it may reach.
struct Region {
  std::byte* data = nullptr;
  // In global memory `bounds.begin` names the allocation, whose size is the limit.
  Extent bounds;
  const Buffer* buffer = nullptr;
  Space space = Space::Global;

  Region offset_by(int64_t bytes) const { return {data + bytes, bounds, buffer, space}; }
};

inline Region global_region(const volatile void* pointer) {
  auto* data = static_cast<std::byte*>(const_cast<void*>(pointer));
  return {data, {data, data}, nullptr, Space::Global};
}

// The calling core's `space` from `address` on, bounded by the whole memory. The address is a real pointer
// or one of the card's small offsets, which programs also cast to pointers.
Region local_region(const Call& call, Space space, uint64_t address);
BELAY_API Region local_region(const Call& call, Space space, const volatile void* pointer) {
  return local_region(call, space, reinterpret_cast<uint64_t>(pointer));
}

// The offset of a local address in its memory: the card's own address for it.
inline uint32_t local_offset(const volatile void* pointer) {
  return reinterpret_cast<uintptr_t>(pointer) % kLocalWindowBytes;
}

// From here on the core keeps its local memories up to date: it puts no copies off. The compiler's plugin
// deletes the call if the pointer is only ever given to instructions.
extern "C" void belay_expect_plain_accesses(const void* pointer) noexcept;
BELAY_API std::byte* for_plain_accesses(std::byte* pointer) {
  belay_expect_plain_accesses(pointer);
  return pointer;
}

// Returns `region.data`. Observers come to expect unseen accesses within the bounds.
std::byte* hand_out(const Call& call, const Region& region);

// A local address for plain loads and stores, which no instruction describes.
BELAY_API std::byte* expose(const Call& call, const Region& region) {
  return for_plain_accesses(hand_out(call, region));
}

}  // namespace belay
