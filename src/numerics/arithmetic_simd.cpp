#include <cstring>

#include "numerics/loop_body.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/arithmetic_simd.cpp"
#include <hwy/foreach_target.h>

#include "numerics/arithmetic-inl.h"
#include "numerics/strided-inl.h"

HWY_BEFORE_NAMESPACE();
namespace belay::HWY_NAMESPACE {
namespace {

constexpr bool is_among(Op op, std::initializer_list<Op> ops) {
  for (const Op other : ops)
    if (op == other) return true;
  return false;
}

constexpr bool ignores_sign(Op op) {
  return is_among(op, {Op::Neg, Op::Add, Op::Sub, Op::Mul, Op::ShiftLeft, Op::MulAdd});
}
constexpr bool needs_integers(Op op) {
  return is_among(op, {Op::ShiftLeft, Op::ShiftRight, Op::ShiftRightRounded, Op::MulHigh});
}
constexpr bool needs_floats(Op op) {
  return is_among(op, {Op::Exp, Op::Log, Op::Sqrt, Op::Rsqrt, Op::LeakyRelu, Op::AbsSub, Op::ExpSub});
}

template <Op op>
struct Plain {
  static HWY_INLINE auto apply(LoopMode, auto... lanes) { return compute<op>(lanes...); }
};

template <Op op>
struct OnComplex {
  static HWY_INLINE auto apply(LoopMode, auto... lanes) { return compute_complex<op>(lanes...); }
};

template <Op op>
struct Saturating {
  template <class V>
  static HWY_INLINE V apply(LoopMode mode, V a) {
    const V negated = Saturating<Op::Sub>::apply(mode, like(a, 0), a);
    return op == Op::Neg ? negated : hn::Max(a, negated);
  }

  template <class V>
  static HWY_INLINE V apply(LoopMode, V a, V b) {
    using T = hn::TFromV<V>;
    if constexpr (op == Op::Add) return hn::SaturatedAdd(a, b);
    if constexpr (op == Op::Sub) return hn::SaturatedSub(a, b);
    // The product fits if its high half only extends the low one.
    const V low = hn::Mul(a, b), high = hn::MulHigh(a, b), largest = like(a, hwy::LimitsMax<T>());
    if constexpr (std::is_signed_v<T>) {
      return hn::IfThenElse(hn::Eq(high, hn::BroadcastSignBit(low)), low,
                            hn::Xor(largest, hn::BroadcastSignBit(high)));
    } else {
      return hn::IfThenElse(hn::Eq(high, like(a, 0)), low, largest);
    }
  }
};

template <ElementType part>
struct ModulusStep {
  using D = TagOf<part>;
  static constexpr size_t kLanes = hn::MaxLanes(D());
  static constexpr uint8_t kResultBits = bits_of(part);
  static constexpr uint8_t kSourceBits[] = {2 * bits_of(part), 0, 0};

  static HWY_INLINE void run(std::byte* result, const std::byte* a, const std::byte*, const std::byte*,
                             LoopMode) {
    const D d;
    const auto low = load<part>(d, a), high = load<part>(d, a + bytes_of(part, kLanes));
    store<part>(hn::Hypot(d, hn::ConcatEven(d, high, low), hn::ConcatOdd(d, high, low)), result);
  }
};

template <Op op, ElementType type, template <Op> class Function = Plain>
constexpr LoopBody kMap = [] {
  using Step = MapStep<type, type, arity_of(op), Function<op>>;
  constexpr bool kIsPlain = std::is_same_v<Function<op>, Plain<op>>;
  constexpr bool kIsComplex = std::is_same_v<Function<op>, OnComplex<op>>;
  LoopBody body = kBodyOf<Step>;
  if constexpr (kIsPlain && is_among(op, {Op::Add, Op::Sub, Op::Mul, Op::Or}))
    body.run_rows = &run_rows<Step>;
  if constexpr ((kIsPlain || kIsComplex) && bits_of(type) >= 32 &&
                is_among(op, {Op::Add, Op::Sub, Op::Mul, Op::MulAdd})) {
    body.run_strided = &run_strided<Step, 1 + kIsComplex>;
    body.strided_lanes = 1 + kIsComplex;
  }
  return body;
}();

// Types that an operation cannot tell apart share a body.
template <Op op, ElementType type>
constexpr LoopBody plain_body() {
  if constexpr (is_complex(type)) {
    constexpr ElementType part = real_type_of(type);
    if constexpr (is_among(op, {Op::Neg, Op::Add, Op::Sub})) return kMap<op, part>;
    if constexpr (is_among(op, {Op::Mul, Op::Div, Op::MulAdd})) return kMap<op, part, OnComplex>;
    if constexpr (op == Op::Abs) return kBodyOf<ModulusStep<part>>;
  } else if constexpr (is_bitwise(op)) {
    if constexpr (bits_of(type) >= 8) return kMap<op, integer_type(bits_of(type), false)>;
  } else if constexpr (has_lanes(type) && is_integer(type)) {
    if constexpr (!needs_floats(op))
      return kMap<op, integer_type(bits_of(type), is_signed_integer(type) && !ignores_sign(op))>;
  } else if constexpr (has_lanes(type) && !needs_integers(op)) {
    return kMap<op, type>;
  }
  return {};
}

template <Op op, ElementType type>
constexpr LoopBody saturating_body() {
  if constexpr (has_lanes(type) && is_integer(type) &&
                is_among(op, {Op::Abs, Op::Neg, Op::Add, Op::Sub, Op::Mul}))
    return kMap<op, type, Saturating>;
  return {};
}

}  // namespace

const LoopBody* find_arithmetic(Op op, ElementType type, bool saturates) {
  static constexpr auto kBodies = tabulate<Op, kOpCount>([]<Op op> {
    return tabulate<ElementType, kElementTypeCount>(
        []<ElementType type> { return std::array{plain_body<op, type>(), saturating_body<op, type>()}; });
  });
  const LoopBody* body = body_at(kBodies, op, type, saturates);
  return body ? body : body_at(kBodies, op, type, false);
}

void spread_over_step(std::byte* step, const void* element, unsigned bits) {
  const hn::CappedTag<uint64_t, kMaxStepBytes / sizeof(uint64_t)> d;
  const auto spread = [&]<class T>(T value, T ones) HWY_ATTR {
    std::memcpy(&value, element, sizeof(T));
    return hn::Set(d, (value & ones) * (~uint64_t{0} / ones));
  };
  const auto copies = bits == 32    ? spread(uint32_t{}, UINT32_MAX)
                      : bits == 16  ? spread(uint16_t{}, uint16_t{UINT16_MAX})
                      : bits == 64  ? spread(uint64_t{}, uint64_t{UINT64_MAX})
                      : bits == 128 ? hn::LoadDup128(d, static_cast<const uint64_t*>(element))
                                    : spread(uint8_t{}, static_cast<uint8_t>((1u << bits) - 1));
  for (size_t word = 0; word < kMaxStepBytes / sizeof(uint64_t); word += hn::Lanes(d))
    hn::StoreU(copies, d, reinterpret_cast<uint64_t*>(step) + word);
}

}  // namespace belay::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace belay {

HWY_EXPORT(find_arithmetic);
HWY_EXPORT(spread_over_step);

void fill_step(std::byte* step, const void* element, unsigned bits) {
  HWY_DYNAMIC_DISPATCH(spread_over_step)(step, element, bits);
}

Loop arithmetic_loop(Op op, ElementType type, Overflow overflow) {
  const bool saturates = overflow != Overflow::Natural;
  Loop loop(HWY_DYNAMIC_DISPATCH(find_arithmetic)(op, type, saturates));
  if (is_complex(type) && op != Op::Abs) loop.in_pairs();
  if (loop && saturates && is_float16(type) && !is_bitwise(op))
    loop.then(saturation_body(type), {.overflow = overflow});
  return loop;
}

}  // namespace belay
#endif
