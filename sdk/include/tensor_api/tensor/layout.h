// Layouts whose shapes and strides nest, and what can be asked of them.
#pragma once

#include "basic_api/layout.h"

namespace belay {

template <class T>
constexpr bool is_nested = AscendC::Std::is_tuple_v<std::remove_reference_t<T>>;

template <class T>
constexpr size_t kDepthOf = 0;
template <class... Members>
constexpr size_t kDepthOf<std::tuple<Members...>> = [] {
  size_t deepest = 0;
  ((deepest = kDepthOf<Members> > deepest ? kDepthOf<Members> : deepest), ...);
  return deepest + 1;
}();

template <class T>
constexpr size_t kRankOf = 1;
template <class... Members>
constexpr size_t kRankOf<std::tuple<Members...>> = sizeof...(Members);

// Each index goes one level deeper.
template <class T>
constexpr T& descend(T& value) {
  return value;
}
template <size_t first, size_t... rest, class T>
constexpr auto& descend(T& value) {
  if constexpr (sizeof...(rest) == 0) {
    return std::get<first>(value);
  } else {
    return descend<rest...>(std::get<first>(value));
  }
}

// All the indices pick from the top level. One gives the member itself, and none the whole.
template <size_t... indices, class T>
constexpr auto pick(const T& value) {
  if constexpr (sizeof...(indices) <= 1) {
    return descend<indices...>(value);
  } else {
    return std::make_tuple(std::get<indices>(value)...);
  }
}

template <class T>
constexpr auto as_tuple(const T& value) {
  if constexpr (is_nested<T>) {
    return value;
  } else {
    return std::tuple<T>(value);
  }
}

// Calls `visit` with a compile-time index for each member of a Tuple.
template <class Visit, size_t... indices>
constexpr auto visit_indices(const Visit& visit, std::index_sequence<indices...>) {
  return visit(AscendC::Std::Int<indices>{}...);
}
template <class Tuple, class Visit>
constexpr auto with_indices(const Visit& visit) {
  return visit_indices(visit, std::make_index_sequence<kRankOf<Tuple>>{});
}

// The memory that a layout takes, with the gap after its last line.
template <class Shape, class Stride>
constexpr size_t capacity_of(const Shape& shape, const Stride& stride) {
  if constexpr (is_nested<Shape>) {
    return with_indices<Shape>([&](auto... i) {
      size_t most = 1;
      for (const size_t one : {capacity_of(std::get<i.value>(shape), std::get<i.value>(stride))...})
        most = one > most ? one : most;
      return most;
    });
  } else {
    return size_t(shape) * size_t(stride);
  }
}

// Row-major: each step is the size of all that follows it.
template <class Shape, class Step>
constexpr auto packed_stride(const Shape& shape, const Step& step) {
  if constexpr (!is_nested<Shape>) {
    return step;
  } else if constexpr (kRankOf<Shape> == 1) {
    return std::make_tuple(packed_stride(std::get<0>(shape), step));
  } else {
    const auto rest =
        std::apply([](const auto&, const auto&... more) { return std::make_tuple(more...); }, shape);
    return std::tuple_cat(std::make_tuple(packed_stride(std::get<0>(shape), step * element_count(rest))),
                          packed_stride(rest, step));
  }
}

}  // namespace belay

namespace AscendC::Std {
using ignore_t = std::decay_t<decltype(std::ignore)>;
}

namespace AscendC::Te {

using AscendC::Coord, AscendC::MakeCoord, AscendC::MakeShape, AscendC::MakeStride;
using AscendC::Crd2Idx, AscendC::Shape, AscendC::Stride;

using _0 = Std::Int<0>;
using _1 = Std::Int<1>;
using _2 = Std::Int<2>;
using _4 = Std::Int<4>;
using _8 = Std::Int<8>;
using _16 = Std::Int<16>;
using _32 = Std::Int<32>;
using _64 = Std::Int<64>;
using _128 = Std::Int<128>;
using _256 = Std::Int<256>;

// `Info` is a tuple of a pattern and a trait, if the layout was made from those.
template <class T, class U, class Info = Std::ignore_t>
struct Layout {
  static constexpr size_t depth = belay::kDepthOf<T>;
  static constexpr size_t rank = belay::kRankOf<T>;

  constexpr Layout(const T& shape = {}, const U& stride = {}) : parts_(shape, stride) {}

  constexpr const Layout& layout() const { return *this; }
  template <size_t... I>
  constexpr const auto& Get() const {
    return belay::descend<I...>(parts_);
  }
  template <size_t... I>
  constexpr const auto& Shape() const {
    return Get<0, I...>();
  }
  template <size_t... I>
  constexpr const auto& Stride() const {
    return Get<1, I...>();
  }
  template <size_t... I>
  constexpr size_t Rank() const {
    return belay::kRankOf<std::decay_t<decltype(Shape<I...>())>>;
  }
  template <size_t... I>
  constexpr auto Size() const {
    return belay::element_count(Shape<I...>());
  }
  template <size_t... I>
  constexpr size_t Capacity() const {
    return belay::capacity_of(Shape<I...>(), Stride<I...>());
  }
  template <class S>
  constexpr auto operator()(const S& coord) const {
    return Crd2Idx(coord, Shape(), Stride());
  }

 private:
  std::tuple<T, U> parts_;
};

template <class T, class U>
constexpr Layout<T, U> MakeLayout(const T& shape, const U& stride) {
  return {shape, stride};
}
template <class T>
constexpr auto MakeLayout(const T& shape) {
  return Te::MakeLayout(shape, belay::packed_stride(shape, _1{}));
}

template <size_t... I, class... Members>
constexpr auto Get(const Std::tuple<Members...>& tuple) {
  return belay::descend<I...>(tuple);
}
template <size_t... I, class... Parts>
constexpr auto Get(const Layout<Parts...>& layout) {
  return Te::MakeLayout(belay::as_tuple(layout.template Shape<I...>()),
                        belay::as_tuple(layout.template Stride<I...>()));
}
template <size_t... I, class... Parts>
constexpr auto GetShape(const Layout<Parts...>& layout) {
  return belay::pick<I...>(layout.Shape());
}
template <size_t... I, class... Parts>
constexpr auto GetStride(const Layout<Parts...>& layout) {
  return belay::pick<I...>(layout.Stride());
}
template <size_t... I, class... Parts>
constexpr auto Select(const Layout<Parts...>& layout) {
  return Te::MakeLayout(belay::as_tuple(GetShape<I...>(layout)), belay::as_tuple(GetStride<I...>(layout)));
}
template <size_t... I, class... Parts>
constexpr auto Rank(const Layout<Parts...>& layout) {
  return layout.template Rank<I...>();
}
template <size_t... I, class... Parts>
constexpr auto Size(const Layout<Parts...>& layout) {
  return layout.template Size<I...>();
}
template <size_t... I, class... Parts>
constexpr auto Capacity(const Layout<Parts...>& layout) {
  return layout.template Capacity<I...>();
}
// One past the offset of the last element.
template <size_t... I, class... Parts>
constexpr auto Cosize(const Layout<Parts...>& layout) {
  return Crd2Idx(Size<I...>(layout) - 1, layout.template Shape<I...>(), layout.template Stride<I...>()) + 1;
}
template <size_t... I, class... Parts>
constexpr auto Coshape(const Layout<Parts...>& layout) {
  return Cosize<I...>(layout);
}

enum class AttrInfo : uint8_t { Shape, Stride, Row, Column };

// Of a matrix's rows or columns, the extent or step within a fractal (level 0) or between them (level 1).
template <AttrInfo part, AttrInfo axis, size_t level, class... Parts>
constexpr auto GetElement(const Layout<Parts...>& layout) {
  return layout.template Get<part == AttrInfo::Stride, axis == AttrInfo::Column, level>();
}
template <class... Parts>
constexpr auto GetTotalRowShape(const Layout<Parts...>& layout) {
  return Size<0>(layout);
}
template <class... Parts>
constexpr auto GetTotalColumnShape(const Layout<Parts...>& layout) {
  return Size<1>(layout);
}

}  // namespace AscendC::Te
