#include "expression/tensor_loops.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "expression/tensor_loops_simd.cpp"
#include <hwy/foreach_target.h>

#include "numerics/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace belay::HWY_NAMESPACE {
namespace {

struct Xdivy {
  template <class V>
  static HWY_INLINE V apply(LoopMode, V a, V b) {
    return hn::IfThenZeroElse(hn::Eq(a, hn::Zero(hn::DFromV<V>())), hn::Div(a, b));
  }
};

template <class Part, bool widens>
struct PartStep {
  using D = hn::CappedTag<Part, kMaxStepBytes / 2 / sizeof(Part)>;
  static constexpr size_t kLanes = hn::MaxLanes(D());
  static constexpr uint8_t kResultBits = sizeof(Part) * (widens ? 16 : 8);
  static constexpr uint8_t kSourceBits[] = {sizeof(Part) * (widens ? 8 : 16), 0, 0};

  static HWY_INLINE void run(std::byte* result, const std::byte* a, const std::byte*, const std::byte*,
                             LoopMode) {
    const D d;
    const auto* in = reinterpret_cast<const Part*>(a);
    auto* out = reinterpret_cast<Part*>(result);
    if constexpr (widens) {
      hn::StoreInterleaved2(hn::LoadU(d, in), hn::Zero(d), d, out);
    } else {
      hn::StoreU(hn::ConcatEven(d, hn::LoadU(d, in + kLanes), hn::LoadU(d, in)), d, out);
    }
  }
};

const LoopBody* find_xdivy(ElementType type) {
  static constexpr auto kBodies = tabulate<ElementType, kElementTypeCount>([]<ElementType each> {
    if constexpr (is_float(each) && has_lanes(each)) return kBodyOf<MapStep<each, each, 2, Xdivy>>;
    return LoopBody{};
  });
  return body_at(kBodies, type);
}

const LoopBody* find_part_body(ElementType complex, bool widens) {
  const auto body = [&]<class Part>(Part) {
    return widens ? &kBodyOf<PartStep<Part, true>> : &kBodyOf<PartStep<Part, false>>;
  };
  if (complex == ElementType::C32) return body(uint16_t{});
  return complex == ElementType::C64 ? body(uint32_t{}) : body(uint64_t{});
}

}  // namespace
}  // namespace belay::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace belay {

HWY_EXPORT(find_xdivy);
HWY_EXPORT(find_part_body);

Loop xdivy_loop(ElementType type) { return Loop(HWY_DYNAMIC_DISPATCH(find_xdivy)(type)); }

const LoopBody* from_real_body(ElementType complex) {
  return HWY_DYNAMIC_DISPATCH(find_part_body)(complex, true);
}
const LoopBody* to_real_body(ElementType complex) {
  return HWY_DYNAMIC_DISPATCH(find_part_body)(complex, false);
}

}  // namespace belay
#endif
