// Comparisons, which write a bit for each lane, and selection by such bits.

#include <cstring>

#include "numerics/loop_body.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/compare_simd.cpp"
#include <hwy/foreach_target.h>

#include "numerics/arithmetic-inl.h"

HWY_BEFORE_NAMESPACE();
namespace belay::HWY_NAMESPACE {
namespace {

// A step takes as many vectors as make whole bytes of bits.
template <ElementType type>
struct BitStep {
  using D = TagOf<type>;
  static constexpr size_t kVectorLanes = hn::MaxLanes(D());
  static constexpr size_t kLanes = std::max<size_t>(kVectorLanes, 8);
};

template <Comparison comparison, ElementType type>
struct CompareStep : BitStep<type> {
  using Base = BitStep<type>;
  static constexpr uint8_t kResultBits = 1;
  static constexpr uint8_t kSourceBits[] = {bits_of(type), bits_of(type), 0};

  static HWY_INLINE void run(std::byte* result, const std::byte* a, const std::byte* b, const std::byte*,
                             LoopMode) {
    const typename Base::D d;
    uint64_t bits = 0;
    for (size_t lane = 0; lane < Base::kLanes; lane += Base::kVectorLanes) {
      const size_t offset = bytes_of(type, lane);
      const auto holds = compare<comparison>(load<type>(d, a + offset), load<type>(d, b + offset));
      bits |= hn::BitsFromMask(d, holds) << lane;
    }
    std::memcpy(result, &bits, Base::kLanes / 8);
  }
};

template <ElementType type>
struct SelectStep : BitStep<type> {
  using Base = BitStep<type>;
  static constexpr uint8_t kResultBits = bits_of(type);
  static constexpr uint8_t kSourceBits[] = {bits_of(type), bits_of(type), 1};

  static HWY_INLINE void run(std::byte* result, const std::byte* a, const std::byte* b, const std::byte* c,
                             LoopMode) {
    const typename Base::D d;
    uint64_t bits = 0;
    std::memcpy(&bits, c, Base::kLanes / 8);
    for (size_t lane = 0; lane < Base::kLanes; lane += Base::kVectorLanes) {
      const size_t offset = bytes_of(type, lane);
      const uint64_t rest = bits >> lane;
      const auto takes_a = hn::LoadMaskBits(d, reinterpret_cast<const uint8_t*>(&rest));
      store<type>(hn::IfThenElse(takes_a, load<type>(d, a + offset), load<type>(d, b + offset)),
                  result + offset);
    }
  }
};

}  // namespace

const LoopBody* find_compare(Comparison comparison, ElementType type) {
  static constexpr auto kBodies = tabulate<Comparison, kComparisonCount>([]<Comparison comparison> {
    return tabulate<ElementType, kElementTypeCount>([]<ElementType type> {
      if constexpr (has_lanes(type)) return kBodyOf<CompareStep<comparison, type>>;
      return LoopBody{};
    });
  });
  return body_at(kBodies, comparison, type == ElementType::Bool ? ElementType::U8 : type);
}

const LoopBody* find_select(ElementType type) {
  static constexpr auto kBodies = tabulate<ElementType, kElementTypeCount>([]<ElementType type> {
    if constexpr (8 <= bits_of(type) && bits_of(type) <= 64)
      return kBodyOf<SelectStep<integer_type(bits_of(type), false)>>;
    return LoopBody{};
  });
  return body_at(kBodies, type);
}

}  // namespace belay::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace belay {

HWY_EXPORT(find_compare);
HWY_EXPORT(find_select);

Loop compare_loop(Comparison comparison, ElementType type) {
  return Loop(HWY_DYNAMIC_DISPATCH(find_compare)(comparison, type));
}

Loop select_loop(ElementType type) { return Loop(HWY_DYNAMIC_DISPATCH(find_select)(type)); }

}  // namespace belay
#endif
