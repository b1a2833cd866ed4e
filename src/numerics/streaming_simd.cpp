#include <hwy/cache_control.h>

#include <algorithm>
#include <cstring>

#include "numerics/streaming.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/streaming_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace belay::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Only whole cache lines stream: a part of one would cost a read of the rest.
void stream_lines(std::byte* to, const std::byte* from, size_t bytes) {
  constexpr size_t kLineBytes = 64;
  const hn::CappedTag<uint32_t, kLineBytes / sizeof(uint32_t)> d;
  const size_t head = std::min(bytes, -reinterpret_cast<uintptr_t>(to) % kLineBytes);
  const size_t tail = bytes - (bytes - head) % kLineBytes;
  if (head != 0) std::memcpy(to, from, head);
  for (size_t i = head; i < tail; i += hn::Lanes(d) * sizeof(uint32_t))
    hn::Stream(hn::LoadU(d, reinterpret_cast<const uint32_t*>(from + i)), d,
               reinterpret_cast<uint32_t*>(to + i));
  if (tail != bytes) std::memcpy(to + tail, from + tail, bytes - tail);
}

}  // namespace
}  // namespace belay::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace belay {

HWY_EXPORT(stream_lines);

void stream_bytes(std::byte* to, const std::byte* from, size_t bytes) {
  HWY_DYNAMIC_DISPATCH(stream_lines)(to, from, bytes);
}

void finish_streaming() { hwy::FlushStream(); }

}  // namespace belay
#endif
