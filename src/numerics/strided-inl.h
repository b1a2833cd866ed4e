// The loop around a Step whose operands have gaps between their elements.

#include <algorithm>
#include <cstring>

#if defined(BELAY_NUMERICS_STRIDED_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef BELAY_NUMERICS_STRIDED_INL_H
#undef BELAY_NUMERICS_STRIDED_INL_H
#else
#define BELAY_NUMERICS_STRIDED_INL_H
#endif

#include "numerics/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace belay::HWY_NAMESPACE {

// Picks a vector of elements out of the few that hold them. It reads gaps too, so one more element must
// follow.
template <int64_t element_bytes>
class Picker {
  using D = hn::ScalableTag<uint32_t>;
  static constexpr int64_t kWords = element_bytes / sizeof(uint32_t), kLanes = hn::MaxLanes(D());

 public:
  static constexpr int64_t kElements = kLanes / kWords;
  // Longer steps would take more instructions than the elements do one by one.
  static constexpr int64_t kMostVectors = std::min<int64_t>(kElements, 8);

  static bool suits(const Rows& source) {
    return source.step >= 0 && source.step % element_bytes == 0 &&
           source.step <= kMostVectors * element_bytes;
  }

  explicit Picker(const Rows& source) : vectors_(source.step / element_bytes) {
    const auto lanes = hn::Iota(D(), 0), within = hn::And(lanes, hn::Set(D(), kWords - 1));
    const auto words = hn::MulAdd(hn::Sub(lanes, within), hn::Set(D(), vectors_), within);
    places_ = hn::IndicesFromVec(D(), hn::And(words, hn::Set(D(), kLanes - 1)));
    holders_ = hn::ShiftRight<std::countr_zero(uint64_t{kLanes})>(words);
    if (vectors_ == 0)
      repeated_ = hn::TableLookupLanes(hn::LoadN(D(), words_at(source.data), kWords), places_);
  }

  HWY_INLINE void pick(std::byte* to, const std::byte* from) const {
    auto picked = vectors_ == 0 ? repeated_ : hn::LoadU(D(), words_at(from));
    if (vectors_ > 1) picked = hn::TableLookupLanes(picked, places_);
    HWY_UNROLL(8) for (int64_t vector = 1; vector < kMostVectors; ++vector) {
      if (vector >= vectors_) break;
      const auto found = hn::TableLookupLanes(hn::LoadU(D(), words_at(from) + vector * kLanes), places_);
      picked = hn::IfThenElse(hn::Eq(holders_, hn::Set(D(), vector)), found, picked);
    }
    hn::Store(picked, D(), reinterpret_cast<uint32_t*>(to));
  }

 private:
  static const uint32_t* words_at(const std::byte* data) { return reinterpret_cast<const uint32_t*>(data); }

  int64_t vectors_;
  // For each lane, which vector holds its word, and where.
  hn::Vec<D> holders_;
  decltype(hn::IndicesFromVec(D(), holders_)) places_;
  hn::Vec<D> repeated_ = hn::Zero(D());  // If the step is zero.
};

// The operands are the result and the sources. An element has `lanes` lanes.
template <class Step, size_t lanes>
void run_strided(int64_t count, const Rows (&operands)[4], LoopMode mode) {
  constexpr int64_t kElementBytes = lanes * Step::kResultBits / 8;
  constexpr bool kHasThird = Step::kSourceBits[2] != 0;
  using Picker = Picker<kElementBytes>;
  Rows to = operands[0], a = operands[1], b = operands[2], c = operands[kHasThird ? 3 : 2];
  const auto advance = [&](int64_t elements) {
    to.data += elements * to.step;
    a.data += elements * a.step;
    b.data += elements * b.step;
    c.data += elements * c.step;
  };

  if (Picker::suits(a) && Picker::suits(b) && Picker::suits(c)) {
    const Picker from_a(a), from_b(b), from_c(c);
    for (; count > Picker::kElements; count -= Picker::kElements, advance(Picker::kElements)) {
      HWY_ALIGN std::byte picked[3][Picker::kElements * kElementBytes], results[sizeof picked[0]];
      from_a.pick(picked[0], a.data);
      from_b.pick(picked[1], b.data);
      if constexpr (kHasThird) from_c.pick(picked[2], c.data);
      Step::run(results, picked[0], picked[1], picked[2], mode);
      if (to.step == kElementBytes) {
        std::memcpy(to.data, results, sizeof results);
      } else {
        HWY_UNROLL(16) for (int64_t i = 0; i < Picker::kElements; ++i) {
          std::memcpy(to.data + i * to.step, results + i * kElementBytes, kElementBytes);
        }
      }
    }
  }

  const hn::CappedTag<hn::TFromD<typename Step::D>, lanes> element;
  const auto one_by_one = [&](const auto& second) HWY_ATTR __attribute__((always_inline)) {
#pragma clang loop unroll(disable) vectorize(disable)
    for (; count > 0; --count, advance(1)) Step::run(to.data, a.data, second, c.data, mode, element);
  };
  if (!kHasThird || b.step != 0) return one_by_one(b.data);
  // A copy of the factor, which no store can change, stays in a register.
  alignas(16) std::byte factor[kElementBytes];
  std::memcpy(factor, b.data, sizeof factor);
  one_by_one(factor);
}

}  // namespace belay::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
