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

}  // namespace belay::simt::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace belay::simt {

HWY_EXPORT(scan_log);

LogSpan span_of(const uint64_t* entries, uint32_t count) {
  return HWY_DYNAMIC_DISPATCH(scan_log)(entries, count);
}

}  // namespace belay::simt
#endif
