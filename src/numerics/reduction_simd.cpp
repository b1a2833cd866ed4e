#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>

#include "belay/numerics/loops.h"
#include "belay/numerics/numbers.h"
#include "numerics/reduction.h"
#include "numerics/scratch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/reduction_simd.cpp"
#include <hwy/foreach_target.h>

#include "numerics/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace belay::HWY_NAMESPACE {
namespace {

// Combines vectors of T. Halves are held as floats.
template <Reduction reduction, class T, bool rounds_to_half = false>
struct Combine {
  using Lane = T;

  template <class V>
  HWY_INLINE static V apply(V a, V b) {
    const hn::DFromV<V> d;
    if constexpr (rounds_to_half) {
      std::byte halves[hn::MaxLanes(d) * 2];
      store<ElementType::F16>(hn::Add(a, b), halves);
      return load<ElementType::F16>(d, halves);
    } else if constexpr (reduction == Reduction::Sum) {
      return hn::Add(a, b);
    } else if constexpr (reduction == Reduction::Product) {
      return hn::Mul(a, b);
    } else {
      const V extreme = reduction == Reduction::Max ? hn::Max(a, b) : hn::Min(a, b);
      // All ones is a NaN.
      if constexpr (hwy::IsFloat<T>()) return hn::Or(extreme, hn::VecFromMask(d, hn::IsEitherNaN(a, b)));
      return extreme;
    }
  }
};

template <class C, class D, class V>
HWY_INLINE V combine_neighbours(D d, V low, V high) {
  return C::apply(hn::ConcatEven(d, high, low), hn::ConcatOdd(d, high, low));
}

// A vector of results from 2^levels vectors of elements.
template <class C, int levels, class D>
HWY_INLINE hn::Vec<D> tree(D d, const typename C::Lane* source) {
  if constexpr (levels == 0) {
    return hn::LoadU(d, source);
  } else {
    return combine_neighbours<C>(d, tree<C, levels - 1>(d, source),
                                 tree<C, levels - 1>(d, source + (hn::Lanes(d) << (levels - 1))));
  }
}

// Writes whole vectors, and may work in place.
template <class C, int levels, class T>
void fold(size_t results, T* destination, const T* source) {
  const hn::ScalableTag<T> d;
  size_t i = 0;
  for (; i + hn::Lanes(d) <= results; i += hn::Lanes(d))
    hn::StoreU(tree<C, levels>(d, source + (i << levels)), d, destination + i);
  if (i == results) return;
  T tail[hn::MaxLanes(d) << levels] = {};
  std::memcpy(tail, source + (i << levels), ((results - i) << levels) * sizeof(T));
  hn::StoreU(tree<C, levels>(d, tail), d, destination + i);
}

template <class C, class T = typename C::Lane>
void fold_groups(size_t groups, size_t group, void* destination, const void* source) {
  auto* out = static_cast<T*>(destination);
  for (const auto* in = static_cast<const T*>(source); group > 1; in = out) {
    if (group >= 8) {
      fold<C, 3>(groups * (group /= 8), out, in);
    } else {
      fold<C, 1>(groups * (group /= 2), out, in);
    }
  }
}

template <class C, class T = typename C::Lane>
void fold_row(size_t count, void* destination, const void* source, uint64_t identity_bits) {
  const hn::ScalableTag<T> d;
  const size_t lanes = hn::Lanes(d);
  const auto* in = static_cast<const T*>(source);
  T identity;
  std::memcpy(&identity, &identity_bits, sizeof identity);
  auto a = hn::Set(d, identity), b = a, c = a, e = a;
  size_t i = 0;
  for (; i + 4 * lanes <= count; i += 4 * lanes) {
    a = C::apply(a, hn::LoadU(d, in + i));
    b = C::apply(b, hn::LoadU(d, in + i + lanes));
    c = C::apply(c, hn::LoadU(d, in + i + 2 * lanes));
    e = C::apply(e, hn::LoadU(d, in + i + 3 * lanes));
  }
  a = C::apply(C::apply(a, b), C::apply(c, e));
  for (; i < count; i += lanes) a = C::apply(a, hn::LoadNOr(hn::Set(d, identity), d, in + i, count - i));
  for (size_t left = lanes; left > 1; left /= 2) a = combine_neighbours<C>(d, a, a);
  const T result = hn::GetLane(a);
  std::memcpy(destination, &result, sizeof result);
}

template <class T>
size_t find(size_t count, const void* source, const void* element) {
  const hn::ScalableTag<T> d;
  T value;
  std::memcpy(&value, element, sizeof value);
  for (size_t i = 0; i < count; i += hn::Lanes(d)) {
    const T* at = static_cast<const T*>(source) + i;
    const auto lanes = i + hn::Lanes(d) <= count ? hn::LoadU(d, at) : hn::LoadN(d, at, count - i);
    auto matches = hn::Eq(lanes, hn::Set(d, value));
    if constexpr (hwy::IsFloat<T>()) matches = __builtin_isnan(value) ? hn::IsNaN(lanes) : matches;
    if (const intptr_t lane = hn::FindFirstTrue(d, matches); lane >= 0) return std::min(count, i + lane);
  }
  return count;
}

// Calls `use` with a value of the lane type for `type`, which has 32 bits or more.
template <class Use>
auto with_lane(ElementType type, const Use& use) {
  if (type == ElementType::I32) return use(int32_t{});
  if (type == ElementType::U32) return use(uint32_t{});
  if (type == ElementType::I64) return use(int64_t{});
  if (type == ElementType::U64) return use(uint64_t{});
  return use(float{});
}

template <class Use>
auto with_combine(Reduction reduction, ElementType type, const Use& use) {
  return with_lane(type, [&]<class T>(T) {
    if (reduction == Reduction::Sum) return use(Combine<Reduction::Sum, T>{});
    if (reduction == Reduction::Max) return use(Combine<Reduction::Max, T>{});
    if (reduction == Reduction::Min) return use(Combine<Reduction::Min, T>{});
    return use(Combine<Reduction::Product, T>{});
  });
}

// Elements of under 32 bits are widened on the way in and narrowed on the way out.
class Widening {
 public:
  explicit Widening(ElementType narrow)
      : narrow_(narrow),
        type_(bits_of(narrow) >= 32 ? narrow
              : is_float(narrow)    ? ElementType::F32
                                    : ElementType::I32) {}

  ElementType type() const { return type_; }

  const void* widen(size_t count, const void* source, Scratch& scratch) const {
    if (type_ == narrow_) return source;
    void* wide = scratch.get<uint32_t>(count);
    convert_loop(type_, narrow_)(count, wide, source);
    return wide;
  }

  void narrow(size_t count, void* destination, const void* source) const {
    if (type_ != narrow_) return convert_loop(narrow_, type_)(count, destination, source);
    std::memcpy(destination, source, bytes_of(type_, count));
  }

 private:
  ElementType narrow_, type_;
};

thread_local Scratch widened, results;

void reduce_groups_here(Reduction reduction, ElementType type, size_t groups, size_t group, void* destination,
                        const void* source) {
  const Widening wide(type);
  auto loop = with_combine(reduction, wide.type(), []<class C>(C) { return &fold_groups<C>; });
  if (type == ElementType::F16 && reduction == Reduction::Sum)
    loop = fold_groups<Combine<Reduction::Sum, float, true>>;
  void* out = results.get(bytes_of(wide.type(), groups * group / 2) + HWY_MAX_BYTES);
  loop(groups, group, out, wide.widen(groups * group, source, widened));
  wide.narrow(groups, destination, out);
}

void reduce_rows_here(Reduction reduction, ElementType type, size_t rows, size_t columns, size_t pitch,
                      void* destination, const void* source) {
  const Widening wide(type);
  const auto loop = with_combine(reduction, wide.type(), []<class C>(C) { return &fold_row<C>; });
  const uint64_t identity = identity_of(reduction, wide.type()), size = bytes_of(wide.type());
  const auto* in = static_cast<const std::byte*>(wide.widen((rows - 1) * pitch + columns, source, widened));
  std::byte* out = results.get(rows * size);
  for (size_t row = 0; row < rows; ++row) loop(columns, out + row * size, in + row * pitch * size, identity);
  wide.narrow(rows, destination, out);
}

size_t find_element_here(ElementType type, size_t count, const void* source, const void* element) {
  const Widening wide(type);
  const auto loop = with_lane(wide.type(), []<class T>(T) { return &find<T>; });
  return loop(count, wide.widen(count, source, widened), wide.widen(1, element, results));
}

}  // namespace
}  // namespace belay::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace belay {

HWY_EXPORT(reduce_groups_here);
HWY_EXPORT(reduce_rows_here);
HWY_EXPORT(find_element_here);

uint64_t identity_of(Reduction reduction, ElementType type) {
  if (reduction == Reduction::Sum) return 0;
  if (is_float(type)) {
    constexpr double kInfinity = std::numeric_limits<double>::infinity();
    return encode_float(type, reduction == Reduction::Product ? 1
                              : reduction == Reduction::Max   ? -kInfinity
                                                              : kInfinity);
  }
  if (reduction == Reduction::Product) return 1;
  const uint64_t ones = ~uint64_t{0} >> (64 - bits_of(type));
  const uint64_t largest = is_signed_integer(type) ? ones >> 1 : ones;
  return reduction == Reduction::Min ? largest : ones & ~largest;
}

void reduce_groups(Reduction reduction, ElementType type, size_t groups, size_t group, void* destination,
                   const void* source) {
  if (groups != 0)
    HWY_DYNAMIC_DISPATCH(reduce_groups_here)(reduction, type, groups, group, destination, source);
}

void reduce_rows(Reduction reduction, ElementType type, size_t rows, size_t columns, size_t pitch,
                 void* destination, const void* source) {
  if (rows != 0)
    HWY_DYNAMIC_DISPATCH(reduce_rows_here)(reduction, type, rows, columns, pitch, destination, source);
}

uint64_t sum_in_turn(ElementType type, size_t count, const void* source) {
  const auto sum = [&]<class T>(T total) {
    for (size_t i = 0; i < count; ++i) total = static_cast<T>(total + static_cast<const T*>(source)[i]);
    return raw_bits(total);
  };
  return type == ElementType::F16 ? sum(Half{}) : sum(float{});
}

size_t find_element(ElementType type, size_t count, const void* source, const void* element) {
  return HWY_DYNAMIC_DISPATCH(find_element_here)(type, count, source, element);
}

}  // namespace belay
#endif
