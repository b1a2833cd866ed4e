#include "check/threads/log_span.h"

#include "device/thread_observer.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "check/threads/log_span_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace belay::simt::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

LogSpan scan_log(const uint64_t* entries, uint32_t count) {
  const hn::ScalableTag<uint64_t> tag;
  const auto mask = hn::Set(tag, kAddressMask), one = hn::Set(tag, 1);
  auto lowest = mask, highest = hn::Zero(tag), all = highest;
  for (uint32_t done = 0; done < count; done += hn::Lanes(tag)) {
    const auto some = hn::LoadN(tag, entries + done, count - done), addresses = hn::And(some, mask);
    // Less one, an empty entry is the highest.
    lowest = hn::Min(lowest, hn::Sub(addresses, one));
    highest = hn::Max(highest, addresses);
    all = hn::Or(all, some);
  }
  return {hn::ReduceMin(tag, lowest) + 1, hn::ReduceMax(tag, highest), hn::ReduceMax(tag, all) >= kRefused};
}

// Scalar, but here for each target's instructions on single bits.
bool mark_log(const uint64_t* entries, uint32_t count, Marks marks) {
  uint64_t repeats = 0, offsets = 0;
#pragma unroll 4
  for (uint32_t index = 0; index < count; ++index) {
    if (entries[index] == 0) continue;
    const uint64_t offset = (entries[index] & kAddressMask) - marks.begin, element = offset >> marks.shift;
    uint64_t& word = marks.words[element / 64];
    offsets |= offset;
    repeats |= word >> element % 64;
    word |= uint64_t{1} << element % 64;
  }
  return repeats % 2 == 0 && offsets % (uint64_t{1} << marks.shift) == 0;
}

}  // namespace belay::simt::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace belay::simt {

HWY_EXPORT(scan_log);
HWY_EXPORT(mark_log);

LogSpan span_of(const uint64_t* entries, uint32_t count) {
  return HWY_DYNAMIC_DISPATCH(scan_log)(entries, count);
}

bool mark_once(const uint64_t* entries, uint32_t count, Marks marks) {
  return HWY_DYNAMIC_DISPATCH(mark_log)(entries, count, marks);
}

}  // namespace belay::simt
#endif
