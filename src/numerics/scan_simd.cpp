#include "numerics/scan.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/scan_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace belay::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// How many of the values, from the first on, are values[0], values[0] + step and so on.
template <class T>
HWY_INLINE uint32_t count_regular(const T* values, T step, uint32_t count) {
  const hn::ScalableTag<T> tag;
  const uint32_t lanes = hn::Lanes(tag);
  const auto stride = hn::Set(tag, step * lanes);
  auto expected = hn::Add(hn::Set(tag, values[0]), hn::Mul(hn::Iota(tag, 0), hn::Set(tag, step)));
  uint32_t done = 0;
  for (; done + 4 * lanes <= count; done += 4 * lanes) {
    auto next = expected, differences = hn::Zero(tag);
    for (uint32_t part = 0; part < 4; ++part, next = hn::Add(next, stride))
      differences = hn::Or(differences, hn::Xor(next, hn::LoadU(tag, values + done + part * lanes)));
    if (!hn::AllBits0(tag, differences)) break;
    expected = next;
  }
  for (; done < count; done += lanes, expected = hn::Add(expected, stride)) {
    const intptr_t lane =
        hn::FindFirstTrue(tag, hn::Ne(expected, hn::LoadN(tag, values + done, count - done)));
    if (lane >= 0) return HWY_MIN(count, done + lane);
  }
  return count;
}

uint32_t scan_equal(const void* elements, uint32_t element_bytes, uint32_t count) {
  switch (element_bytes) {
    case 1:
      return count_regular<uint8_t>(static_cast<const uint8_t*>(elements), 0, count);
    case 2:
      return count_regular<uint16_t>(static_cast<const uint16_t*>(elements), 0, count);
    case 4:
      return count_regular<uint32_t>(static_cast<const uint32_t*>(elements), 0, count);
    default:
      return count_regular<uint64_t>(static_cast<const uint64_t*>(elements), 0, count);
  }
}

uint32_t scan_steps(const uint64_t* values, uint64_t step, uint32_t count) {
  return count_regular(values, step, count);
}

}  // namespace belay::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace belay {

HWY_EXPORT(scan_equal);
HWY_EXPORT(scan_steps);

uint32_t count_equal(const void* elements, uint32_t element_bytes, uint32_t count) {
  return HWY_DYNAMIC_DISPATCH(scan_equal)(elements, element_bytes, count);
}

uint32_t count_in_step(const uint64_t* values, uint64_t step, uint32_t count) {
  return HWY_DYNAMIC_DISPATCH(scan_steps)(values, step, count);
}

}  // namespace belay
#endif
