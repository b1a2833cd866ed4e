// The standard layouts of matrices and feature maps.
#pragma once

#include "belay/numerics/matrix_layout.h"
#include "tensor_api/tensor/layout.h"

namespace belay {

// Constants stay constants.
template <class Length, class Block>
constexpr auto blocks_in(Length length, Block block) {
  return (length + block - AscendC::Te::_1{}) / block;
}

// The axes of a pattern, in the reference's form: ((within, between), (within, between)).
template <class A, class B, class C, class D>
constexpr auto two_levels(A a, B b, C c, D d) {
  return std::make_tuple(std::make_tuple(a, b), std::make_tuple(c, d));
}

// The transpose of a pattern.
template <class Pattern>
struct TransposedPattern {
  template <class Rows, class Columns, class Width>
  static constexpr auto of(Rows rows, Columns columns, Width width) {
    const auto layout = Pattern::of(columns, rows, width);
    return AscendC::Te::Select<1, 0>(layout);
  }
};

// Its lengths are its shape.
struct FeatureMapPattern {};

template <class Trait, class = void>
constexpr size_t kFractalWidth = 8 * kBlockBytes / storage_bits<Trait>;
template <class Trait>
constexpr size_t kFractalWidth<Trait, std::void_t<decltype(Trait::C0_ELEMENT)>> = Trait::C0_ELEMENT;
template <class T, T width>
constexpr size_t kFractalWidth<AscendC::Std::integral_constant<T, width>> = width;
template <>
inline constexpr size_t kFractalWidth<fp8_e8m0_t> = 2;

}  // namespace belay

namespace AscendC::Te {

template <class T = void>
constexpr size_t C0_SIZE = belay::kBlockBytes;
template <class T>
constexpr size_t C0_ELEMENT = belay::kFractalWidth<T>;
constexpr size_t MX_SCALE_K0 = 2;

template <class T, class Width>
struct LayoutTrait {
  static constexpr auto C0_ELEMENT = Width{};
};
template <class T = uint16_t, size_t width = C0_ELEMENT<T>>
struct LayoutTraitDefault : LayoutTrait<T, Std::Int<width>> {};

struct NDLayoutPtn {
  template <class Rows, class Columns, class Width>
  static constexpr auto of(Rows rows, Columns columns, Width) {
    return Te::MakeLayout(MakeShape(rows, columns), MakeStride(columns, _1{}));
  }
};
struct NDExtLayoutPtn {
  template <class Rows, class Columns, class Width>
  static constexpr auto of(Rows rows, Columns columns, Width) {
    return Te::MakeLayout(belay::two_levels(_1{}, rows, _1{}, columns),
                          belay::two_levels(_0{}, columns, _0{}, _1{}));
  }
};
struct NZLayoutPtn {
  template <class Rows, class Columns, class Width>
  static constexpr auto of(Rows rows, Columns columns, Width width) {
    const auto down = belay::blocks_in(rows, _16{});
    return Te::MakeLayout(belay::two_levels(_16{}, down, width, belay::blocks_in(columns, width)),
                          belay::two_levels(width, width * _16{}, _1{}, width * _16{} * down));
  }
};
struct ZZLayoutPtn {
  template <class Rows, class Columns, class Width>
  static constexpr auto of(Rows rows, Columns columns, Width width) {
    const auto across = belay::blocks_in(columns, width);
    return Te::MakeLayout(belay::two_levels(_16{}, belay::blocks_in(rows, _16{}), width, across),
                          belay::two_levels(width, width * _16{} * across, _1{}, width * _16{}));
  }
};
struct ScaleADNLayoutPtn {
  template <class Rows, class Columns, class Width>
  static constexpr auto of(Rows rows, Columns columns, Width) {
    return Te::MakeLayout(belay::two_levels(_1{}, rows, _2{}, columns / _2{}),
                          belay::two_levels(_0{}, _2{}, _1{}, _2{} * rows));
  }
};
struct ScaleANDLayoutPtn : NDExtLayoutPtn {};
struct DNLayoutPtn : belay::TransposedPattern<NDLayoutPtn> {};
struct DNExtLayoutPtn : belay::TransposedPattern<NDExtLayoutPtn> {};
struct ZNLayoutPtn : belay::TransposedPattern<NZLayoutPtn> {};
struct NNLayoutPtn : belay::TransposedPattern<ZZLayoutPtn> {};
struct ScaleBNDLayoutPtn : belay::TransposedPattern<ScaleADNLayoutPtn> {};
struct ScaleBDNLayoutPtn : belay::TransposedPattern<NDExtLayoutPtn> {};
struct NCHWLayoutPtn : belay::FeatureMapPattern {};
struct NHWCLayoutPtn : belay::FeatureMapPattern {};
struct NC1HWC0LayoutPtn : belay::FeatureMapPattern {};

template <class Pattern, class Trait, class T, class U>
constexpr Layout<T, U, Std::tuple<Pattern, Trait>> MakePatternLayout(const T& shape, const U& stride) {
  return {shape, stride};
}

// Without a trait, fractals are 16 wide, and those of NN, which only scales have, 2.
template <class Pattern,
          class Trait = std::conditional_t<std::is_same_v<Pattern, NNLayoutPtn>, _2, LayoutTraitDefault<>>>
struct FrameLayoutFormat {
  template <class Rows, class Columns>
  constexpr auto operator()(Rows rows, Columns columns) const {
    return tagged(Pattern::of(rows, columns, Width{}));
  }
  template <class Batch, class Rows, class Columns>
  constexpr auto operator()(Batch batch, Rows rows, Columns columns) const {
    const auto one = (*this)(rows, columns);
    return tagged(
        Te::MakeLayout(std::make_tuple(batch, one.Shape()), std::make_tuple(one.Capacity(), one.Stride())));
  }
  template <class... Lengths, std::enable_if_t<(sizeof...(Lengths) > 3), bool> = true>
  constexpr auto operator()(Lengths... lengths) const {
    static_assert(std::is_base_of_v<belay::FeatureMapPattern, Pattern> &&
                      sizeof...(Lengths) == (std::is_same_v<Pattern, NC1HWC0LayoutPtn> ? 5 : 4),
                  "MakeFrameLayout was given the wrong number of lengths for this pattern");
    return tagged(Te::MakeLayout(MakeShape(lengths...)));
  }

 private:
  using Width = Std::Int<C0_ELEMENT<Trait>>;

  template <class Plain>
  static constexpr auto tagged(const Plain& layout) {
    return MakePatternLayout<Pattern, LayoutTrait<void, Width>>(layout.Shape(), layout.Stride());
  }
};

// The barrier keeps an explicit trait from being taken for the type of a length.
template <class Pattern, int&... barrier, class... Lengths>
constexpr auto MakeFrameLayout(const Lengths&... lengths) {
  return FrameLayoutFormat<Pattern>{}(lengths...);
}
template <class Pattern, class Trait, class... Lengths>
constexpr auto MakeFrameLayout(const Lengths&... lengths) {
  return FrameLayoutFormat<Pattern, Trait>{}(lengths...);
}
template <class Pattern, size_t width, class... Lengths>
constexpr auto MakeFrameLayout(const Lengths&... lengths) {
  return FrameLayoutFormat<Pattern, Std::Int<width>>{}(lengths...);
}

}  // namespace AscendC::Te

namespace belay {

// Of a layout that names none, judging by the steps that are constants.
template <class Stride>
constexpr auto guess_pattern() {
  using namespace AscendC::Te;
  if constexpr (kRankOf<Stride> != 2) {
    return std::ignore;
  } else {
    using Rows = std::tuple_element_t<0, Stride>;
    using Columns = std::tuple_element_t<1, Stride>;
    if constexpr (!is_nested<Rows> && is_nested<Columns>) {
      return guess_pattern<Columns>();
    } else if constexpr (std::is_same_v<Columns, _1>) {
      return NDLayoutPtn{};
    } else if constexpr (std::is_same_v<Rows, _1>) {
      return DNLayoutPtn{};
    } else if constexpr (std::is_same_v<Columns, std::tuple<_0, _1>>) {
      return NDExtLayoutPtn{};
    } else if constexpr (std::is_same_v<Rows, std::tuple<_0, _1>>) {
      return DNExtLayoutPtn{};
    } else {
      return std::ignore;
    }
  }
}

template <class Layout>
struct PatternOf;
template <class T, class U>
struct PatternOf<AscendC::Te::Layout<T, U>> {
  using type = decltype(guess_pattern<U>());
};
template <class T, class U, class Pattern, class Trait>
struct PatternOf<AscendC::Te::Layout<T, U, std::tuple<Pattern, Trait>>> {
  using type = Pattern;
};

}  // namespace belay

namespace AscendC::Te {

template <class T>
using GetLayoutPattern = typename belay::PatternOf<Std::remove_cvref_t<T>>::type;

}  // namespace AscendC::Te
