// A pointer and a layout, and parts of them.
#pragma once

#include "tensor_api/tensor/patterns.h"
#include "tensor_api/tensor/pointer.h"

namespace belay {

template <class Shape, class Stride, class T, class U, class Info>
constexpr AscendC::Te::Layout<Shape, Stride, Info> with_pattern_of(const AscendC::Te::Layout<T, U, Info>&,
                                                                   const Shape& shape, const Stride& stride) {
  return {shape, stride};
}

// What lies from `coord` on, but no more than `wanted`. An axis in fractals keeps whole fractals.
template <class Shape, class Coord, class Wanted>
constexpr auto sliced_shape(const Shape& shape, const Coord& coord, const Wanted& wanted) {
  if constexpr (is_nested<Coord>) {
    return with_indices<Shape>([&](auto... i) {
      return std::make_tuple(
          sliced_shape(std::get<i.value>(shape), std::get<i.value>(coord), std::get<i.value>(wanted))...);
    });
  } else {
    const int64_t left = int64_t(element_count(shape)) - int64_t(coord), most = element_count(wanted);
    const int64_t length = left < 0 ? 0 : left < most ? left : most;
    if constexpr (is_nested<Shape>) {
      return std::make_tuple(std::get<0>(shape), blocks_in(length, std::get<0>(shape)));
    } else {
      return length;
    }
  }
}

template <class T>
constexpr bool is_one_or_unknown = std::is_integral_v<T> || std::is_same_v<T, AscendC::Te::_1>;

// A tuple of what is kept of `value`: nothing if `pattern` marks it and its length may be 1.
template <class Value, class Shape, class Pattern>
constexpr auto squeezed(const Value& value, const Shape& shape, const Pattern& pattern) {
  if constexpr (is_nested<Pattern>) {
    const auto kept = with_indices<Shape>([&](auto... i) {
      return std::tuple_cat(
          squeezed(std::get<i.value>(value), std::get<i.value>(shape), std::get<i.value>(pattern))...);
    });
    using Kept = std::decay_t<decltype(kept)>;
    if constexpr (kRankOf<Kept> == 0 || (kRankOf<Kept> == 1 && kDepthOf<Kept> > 1)) {
      return kept;
    } else {
      return std::tuple<Kept>(kept);
    }
  } else if constexpr (std::is_same_v<Pattern, AscendC::Te::_1> && is_one_or_unknown<Shape>) {
    return std::tuple<>();
  } else {
    return std::tuple<Value>(value);
  }
}

struct KeptAxis {};

template <size_t axis, size_t... marked>
using SqueezeMark = std::conditional_t<((axis == marked) || ...), AscendC::Te::_1, KeptAxis>;

}  // namespace belay

namespace AscendC::Te {

inline constexpr belay::KeptAxis _;

template <class EngineType, class LayoutType>
struct TensorAttribute {};

template <class Attribute>
class BaseTensor;

template <class Iterator, class... Parts>
constexpr BaseTensor<TensorAttribute<ViewEngine<Iterator>, Layout<Parts...>>> MakeTensor(
    const Iterator& iter, const Layout<Parts...>& layout) {
  return {iter, layout};
}
template <class Iterator, class T, class U>
constexpr auto MakeTensor(const Iterator& iter, const T& shape, const U& stride) {
  return Te::MakeTensor(iter, Te::MakeLayout(shape, stride));
}

template <class EngineType, class LayoutType>
class BaseTensor<TensorAttribute<EngineType, LayoutType>> {
 public:
  using iterator = typename EngineType::iterator;
  using valueType = typename EngineType::valueType;
  using elementType = typename EngineType::elementType;
  using reference = typename EngineType::reference;
  using engineType = EngineType;
  using layoutType = LayoutType;
  static constexpr int rank = LayoutType::rank;

  constexpr BaseTensor() = default;
  constexpr BaseTensor(const EngineType& engine, const LayoutType& layout)
      : engine_(engine), layout_(layout) {}

  constexpr const BaseTensor& Tensor() const { return *this; }
  constexpr const EngineType& Engine() const { return engine_; }
  constexpr EngineType& Engine() { return engine_; }
  constexpr const LayoutType& Layout() const { return layout_; }
  constexpr const iterator& Data() const { return engine_.Begin(); }
  constexpr iterator& Data() { return engine_.Begin(); }
  constexpr const auto& Shape() const { return layout_.Shape(); }
  constexpr const auto& Stride() const { return layout_.Stride(); }
  constexpr auto Size() const { return layout_.Size(); }
  constexpr auto Capacity() const { return layout_.Capacity(); }
  // The cache changes no result.
  constexpr void SetL2CacheHint(CacheMode) {}

  template <class At>
  BELAY_API reference operator[](const At& coord) const {
    return Data()[layout_(coord)];
  }
  template <class At>
  auto operator()(const At& coord) const {
    return Slice(coord, layout_);
  }
  template <class First, class Second, class... Rest>
  auto operator()(const First& first, const Second& second, const Rest&... rest) const {
    return (*this)(std::make_tuple(first, second, rest...));
  }

  template <class At, class... Lengths>
  auto Slice(const At& coord, const Std::tuple<Lengths...>& shape) const {
    // A layout counts each of the two elements in a byte.
    constexpr int64_t kPacked = belay::storage_bits<valueType> == 4 ? 2 : 1;
    return Te::MakeTensor(
        Data() + int64_t(layout_(coord)) / kPacked,
        belay::with_pattern_of(layout_, belay::sliced_shape(Shape(), coord, shape), Stride()));
  }
  template <class At, class... Parts>
  auto Slice(const At& coord, const Te::Layout<Parts...>& like) const {
    return Slice(coord, like.Shape());
  }

 private:
  EngineType engine_;
  LayoutType layout_;
};

template <class T>
constexpr bool IsAttrTensorV = false;
template <class Attribute>
constexpr bool IsAttrTensorV<BaseTensor<Attribute>> = true;

template <class Tensor, class Pattern>
constexpr bool IsSatisfiedPtnFormatV =
    std::is_same_v<GetLayoutPattern<typename Std::remove_cvref_t<Tensor>::layoutType>, Pattern>;

template <class Tensor>
using GetMemLocation = typename Std::remove_cvref_t<Tensor>::iterator::ptrPattern;

template <class Attribute, class At, class Info>
auto Slice(const BaseTensor<Attribute>& tensor, const At& coord, const Info& info) {
  return tensor.Slice(coord, info);
}

template <class T, class... Marks>
constexpr auto Squeeze(const T& x, const Std::tuple<Marks...>& pattern) {
  if constexpr (IsAttrTensorV<T>) {
    return Te::MakeTensor(x.Data(), Squeeze(x.Layout(), pattern));
  } else {
    return belay::with_pattern_of(x, std::get<0>(belay::squeezed(x.Shape(), x.Shape(), pattern)),
                                  std::get<0>(belay::squeezed(x.Stride(), x.Shape(), pattern)));
  }
}
template <size_t... SqueezeDims, class T>
constexpr auto Squeeze(const T& x) {
  return Squeeze(x, belay::with_indices<std::decay_t<decltype(x.Shape())>>([](auto... i) {
                   return std::make_tuple(belay::SqueezeMark<decltype(i)::value, SqueezeDims...>{}...);
                 }));
}

}  // namespace AscendC::Te
