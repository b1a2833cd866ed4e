// Shapes and strides as tuples, which may nest, and tensor types that carry them.
#pragma once

#include "basic_api/position.h"
#include "utils/std/tuple.h"

namespace AscendC {

template <class... Extents>
using Shape = Std::tuple<Extents...>;
template <class... Steps>
using Stride = Std::tuple<Steps...>;
template <class... Positions>
using Coord = Std::tuple<Positions...>;

template <class... Extents>
constexpr Shape<Extents...> MakeShape(const Extents&... extents) {
  return Shape<Extents...>(extents...);
}
template <class... Steps>
constexpr Stride<Steps...> MakeStride(const Steps&... steps) {
  return Stride<Steps...>(steps...);
}
template <class... Positions>
constexpr Coord<Positions...> MakeCoord(const Positions&... positions) {
  return Coord<Positions...>(positions...);
}

}  // namespace AscendC

namespace belay {

template <class Shape>
constexpr auto element_count(const Shape& shape) {
  if constexpr (AscendC::Std::is_tuple_v<Shape>) {
    return std::apply([](const auto&... extents) { return (element_count(extents) * ... * 1); }, shape);
  } else {
    return shape;
  }
}

// The offset from axis `first` on. A single number for several axes runs through the first of them fastest.
template <size_t first = 0, class Coord, class Shape, class Stride>
constexpr auto offset_in(const Coord& coord, const Shape& shape, const Stride& stride) {
  if constexpr (!AscendC::Std::is_tuple_v<Shape>) {
    return coord * stride;
  } else if constexpr (first == std::tuple_size_v<Shape>) {
    return 0;
  } else if constexpr (AscendC::Std::is_tuple_v<Coord>) {
    return offset_in(std::get<first>(coord), std::get<first>(shape), std::get<first>(stride)) +
           offset_in<first + 1>(coord, shape, stride);
  } else if constexpr (first + 1 == std::tuple_size_v<Shape>) {
    return offset_in(coord, std::get<first>(shape), std::get<first>(stride));
  } else {
    const auto extent = element_count(std::get<first>(shape));
    return offset_in(coord % extent, std::get<first>(shape), std::get<first>(stride)) +
           offset_in<first + 1>(coord / extent, shape, stride);
  }
}

}  // namespace belay

namespace AscendC {

template <class CoordType, class ShapeType, class StrideType>
constexpr auto Crd2Idx(const CoordType& coord, const ShapeType& shape, const StrideType& stride) {
  return belay::offset_in(coord, shape, stride);
}

template <class ShapeType, class StrideType>
class Layout {
 public:
  constexpr Layout(const ShapeType& shape = {}, const StrideType& stride = {})
      : shape_(shape), stride_(stride) {}

  constexpr Layout& layout() { return *this; }
  constexpr const Layout& layout() const { return *this; }
  constexpr ShapeType& GetShape() { return shape_; }
  constexpr const ShapeType& GetShape() const { return shape_; }
  constexpr StrideType& GetStride() { return stride_; }
  constexpr const StrideType& GetStride() const { return stride_; }
  constexpr auto GetSize() const { return belay::element_count(shape_); }

  template <class CoordType>
  constexpr auto operator()(const CoordType& coord) const {
    return Crd2Idx(coord, shape_, stride_);
  }

 private:
  ShapeType shape_;
  StrideType stride_;
};

template <class ShapeType, class StrideType>
constexpr Layout<ShapeType, StrideType> MakeLayout(const ShapeType& shape, const StrideType& stride) {
  return {shape, stride};
}

template <class CoordType, class ShapeType, class StrideType>
constexpr auto Crd2Idx(const CoordType& coord, const Layout<ShapeType, StrideType>& layout) {
  return layout(coord);
}

template <class T>
struct is_layout : Std::false_type {};
template <class ShapeType, class StrideType>
struct is_layout<Layout<ShapeType, StrideType>> : Std::true_type {};
template <class T>
constexpr bool is_layout_v = is_layout<T>::value;

template <class T, TPosition pos = TPosition::GM, class LayoutType = Layout<Shape<>, Stride<>>>
class TensorTrait {
 public:
  using LiteType = T;
  using LiteLayoutType = LayoutType;
  static constexpr TPosition tPos = pos;

  constexpr TensorTrait(const LayoutType& layout = {}) : layout_(layout) {}

  LayoutType& GetLayout() { return layout_; }
  const LayoutType& GetLayout() const { return layout_; }
  void SetLayout(const LayoutType& layout) { layout_ = layout; }

 private:
  LayoutType layout_;
};

template <class T, TPosition pos, class LayoutType>
constexpr TensorTrait<T, pos, LayoutType> MakeTensorTrait(const LayoutType& layout) {
  return layout;
}

template <class T>
struct is_tensorTrait : Std::false_type {};
template <class T, TPosition pos, class LayoutType>
struct is_tensorTrait<TensorTrait<T, pos, LayoutType>> : Std::true_type {};
template <class T>
constexpr bool is_tensorTrait_v = is_tensorTrait<T>::value;

}  // namespace AscendC
