#include <hwy/cache_control.h>
#include <unistd.h>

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

void stream_lines(std::byte* to, const std::byte* from, size_t bytes) {
  const hn::CappedTag<uint32_t, StreamWriter::kLineBytes / sizeof(uint32_t)> d;
  for (size_t i = 0; i < bytes; i += hn::Lanes(d) * sizeof(uint32_t))
    hn::Stream(hn::LoadU(d, reinterpret_cast<const uint32_t*>(from + i)), d,
               reinterpret_cast<uint32_t*>(to + i));
}

}  // namespace
}  // namespace belay::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace belay {

HWY_EXPORT(stream_lines);

bool outgrows_cache(uint64_t bytes_touched) {
  static const uint64_t kCacheBytes = [] {
    // The largest caches are shared by many cores, or are the sum of several.
    constexpr int64_t kLeast = 8 << 20, kUsual = 32 << 20, kMost = 48 << 20;
    const int64_t reported = sysconf(_SC_LEVEL3_CACHE_SIZE);
    return reported > 0 ? std::clamp(reported, kLeast, kMost) : kUsual;
  }();
  return bytes_touched >= kCacheBytes;
}

void StreamWriter::write(std::byte* to, const std::byte* from, size_t bytes) {
  if (bytes == 0) return;
  if (held_ != 0 && to != end_) release();
  const size_t head = std::min(bytes, -reinterpret_cast<uintptr_t>(to) % kLineBytes);
  if (head != 0) {
    std::memcpy(line_ + held_, from, head);
    held_ += head;
    end_ = to + head;
    if (head == bytes && reinterpret_cast<uintptr_t>(end_) % kLineBytes != 0) return;
    release();
  }
  held_ = (bytes - head) % kLineBytes;
  end_ = to + bytes;
  HWY_DYNAMIC_DISPATCH(stream_lines)(to + head, from + head, bytes - head - held_);
  if (held_ != 0) std::memcpy(line_, from + bytes - held_, held_);
}

void StreamWriter::release() {
  if (held_ == kLineBytes) {
    HWY_DYNAMIC_DISPATCH(stream_lines)(end_ - held_, line_, held_);
  } else {
    std::memcpy(end_ - held_, line_, held_);
  }
  held_ = 0;
}

void finish_streaming() { hwy::FlushStream(); }

}  // namespace belay
#endif
