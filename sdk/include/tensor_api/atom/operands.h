// Tensors as the library takes them, and the atoms that hold an operation's settings.
#pragma once

#include "belay/instructions/matrix_copies.h"
#include "tensor_api/tensor/tensor.h"

namespace belay {

template <class Tensor>
constexpr ElementType tensor_type_of = element_type_of<typename Tensor::valueType>;

template <class Location>
constexpr Space space_of_location() {
  namespace At = AscendC::Te::Location;
  using AscendC::Std::is_one_of_v;
  return is_one_of_v<Location, At::UB>                  ? Space::UB
         : is_one_of_v<Location, At::L1>                ? Space::L1
         : is_one_of_v<Location, At::L0A, At::L0ScaleA> ? Space::L0A
         : is_one_of_v<Location, At::L0B, At::L0ScaleB> ? Space::L0B
         : is_one_of_v<Location, At::L0C>               ? Space::L0C
         : is_one_of_v<Location, At::BIAS>              ? Space::BiasTable
         : is_one_of_v<Location, At::FIXBUF>            ? Space::FixpipeBuffer
                                                        : Space::Global;
}

template <class Location, class Tensor>
BELAY_API Region region_at(const Call& call, const Tensor& tensor) {
  static_assert(AscendC::Std::is_one_of_v<AscendC::Te::GetMemLocation<Tensor>, Location, UnstatedLocation>,
                "a tensor is not in the memory that this operation takes it from");
  constexpr Space space = space_of_location<Location>();
  return space == Space::Global ? global_region(tensor.Data().Get())
                                : local_region(call, space, tensor.Data().Get());
}

template <size_t... path, class Layout>
constexpr Series series_at(const Layout& layout) {
  return {int64_t(layout.template Shape<path...>()), int64_t(layout.template Stride<path...>())};
}

template <size_t... path, class Layout>
constexpr BlockedIndex index_at(const Layout& layout) {
  if constexpr (is_nested<decltype(layout.template Shape<path...>())>) {
    return {series_at<path..., 0>(layout), series_at<path..., 1>(layout)};
  } else {
    return {{}, series_at<path...>(layout)};
  }
}

template <class Layout>
Matrices matrices_in(const Region& region, ElementType type, const Layout& layout) {
  using Pattern = AscendC::Te::GetLayoutPattern<Layout>;
  if constexpr (std::is_same_v<Pattern, AscendC::Te::NHWCLayoutPtn>) {
    return {
        region, type, index_at<2>(layout), index_at<3>(layout), series_at<1>(layout), series_at<0>(layout),
        true};
  } else if constexpr (std::is_base_of_v<FeatureMapPattern, Pattern>) {
    BlockedIndex channels = index_at<1>(layout);
    if constexpr (Layout::rank == 5) channels.within = series_at<4>(layout);
    return {region, type, index_at<3>(layout), channels, series_at<2>(layout), series_at<0>(layout), true};
  } else if constexpr (Layout::rank == 1) {
    return {region, type, {}, index_at<0>(layout)};
  } else if constexpr (!is_nested<decltype(layout.template Shape<0>())> &&
                       is_nested<decltype(layout.template Shape<1>())>) {
    return {region, type, index_at<1, 0>(layout), index_at<1, 1>(layout), series_at<0>(layout)};
  } else {
    static_assert(Layout::rank == 2, "a tensor must be a matrix, a batch of them, or a feature map");
    return {region, type, index_at<0>(layout), index_at<1>(layout)};
  }
}

template <class Location, class Tensor>
BELAY_API Matrices matrices_at(const Call& call, const Tensor& tensor) {
  return matrices_in(region_at<Location>(call, tensor), tensor_type_of<Tensor>, tensor.Layout());
}

// The form of an operation's compile-time settings, with their defaults.
template <class Trait>
struct DefaultTrait {
  using TraitType = Trait;
  static constexpr Trait value{};
};

// An operation whose last argument is given already.
template <class Traits, class Params>
struct BoundTraits : Traits {
  Params params;

  template <class... Operands>
  BELAY_API void call(const Operands&... operands) const {
    Traits::call(operands..., params);
  }
};

// What CopyAtom and MmadAtom, as `Self`, have in common.
template <template <class> class Self, class Traits>
struct Atom {
  Traits traits;

  template <class Params>
  constexpr Self<BoundTraits<Traits, Params>> with(const Params& params) const {
    return {{{traits, params}}};
  }
  template <class... Operands>
  BELAY_API void Call(const Operands&... operands) const {
    traits.call(operands...);
  }
};

}  // namespace belay
