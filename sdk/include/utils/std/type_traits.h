#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "cce/types.h"

namespace AscendC {
namespace Std {

#define BELAY_STD_TRANSFORM(name) using std::name, std::name##_t
#define BELAY_STD_PREDICATE(name) using std::name, std::name##_v
BELAY_STD_TRANSFORM(add_const);
BELAY_STD_TRANSFORM(add_cv);
BELAY_STD_TRANSFORM(add_lvalue_reference);
BELAY_STD_TRANSFORM(add_pointer);
BELAY_STD_TRANSFORM(add_rvalue_reference);
BELAY_STD_TRANSFORM(add_volatile);
BELAY_STD_TRANSFORM(conditional);
BELAY_STD_TRANSFORM(decay);
BELAY_STD_TRANSFORM(enable_if);
BELAY_STD_TRANSFORM(remove_const);
BELAY_STD_TRANSFORM(remove_cv);
BELAY_STD_TRANSFORM(remove_extent);
BELAY_STD_TRANSFORM(remove_pointer);
BELAY_STD_TRANSFORM(remove_reference);
BELAY_STD_TRANSFORM(remove_volatile);
BELAY_STD_PREDICATE(is_array);
BELAY_STD_PREDICATE(is_base_of);
BELAY_STD_PREDICATE(is_class);
BELAY_STD_PREDICATE(is_const);
BELAY_STD_PREDICATE(is_convertible);
BELAY_STD_PREDICATE(is_function);
BELAY_STD_PREDICATE(is_integral);
BELAY_STD_PREDICATE(is_lvalue_reference);
BELAY_STD_PREDICATE(is_pointer);
BELAY_STD_PREDICATE(is_reference);
BELAY_STD_PREDICATE(is_rvalue_reference);
BELAY_STD_PREDICATE(is_same);
BELAY_STD_PREDICATE(is_union);
BELAY_STD_PREDICATE(is_void);
#undef BELAY_STD_TRANSFORM
#undef BELAY_STD_PREDICATE
using std::bool_constant, std::false_type, std::true_type, std::void_t;

// Not std's own, so that arithmetic on constants finds the operators below and stays a constant.
template <class T, T v>
struct integral_constant : std::integral_constant<T, v> {
  using type = integral_constant;
};

template <size_t v>
using Int = integral_constant<size_t, v>;

#define BELAY_CONSTANT_OPERATOR(op)                                              \
  template <class T, T a, class U, U b>                                          \
  constexpr auto operator op(integral_constant<T, a>, integral_constant<U, b>) { \
    return integral_constant<decltype(a op b), (a op b)>{};                      \
  }
BELAY_CONSTANT_OPERATOR(+)
BELAY_CONSTANT_OPERATOR(-)
BELAY_CONSTANT_OPERATOR(*)
BELAY_CONSTANT_OPERATOR(/)
BELAY_CONSTANT_OPERATOR(%)
#undef BELAY_CONSTANT_OPERATOR

template <class T>
struct remove_cvref : remove_cv<remove_reference_t<T>> {};
template <class T>
using remove_cvref_t = typename remove_cvref<T>::type;

template <class T, class... Candidates>
constexpr bool is_one_of_v = (is_same_v<T, Candidates> || ...);
template <class T, class... Candidates>
struct is_one_of : bool_constant<is_one_of_v<T, Candidates...>> {};

template <class T>
constexpr bool is_floating_point_v = is_one_of_v<remove_cv_t<T>, float, double, long double, half>;
template <class T>
struct is_floating_point : bool_constant<is_floating_point_v<T>> {};

template <class...>
constexpr bool always_false_v = false;

template <class T, class U>
using IsSame = is_same<T, U>;

}  // namespace Std

template <class T, class U>
using IsSameType = std::is_same<T, U>;
template <class T, class U>
constexpr bool IsSameTypeV = std::is_same_v<T, U>;
template <class T, class... Candidates>
constexpr bool IsTypeOneOfV = Std::is_one_of_v<T, Candidates...>;

template <bool condition, class T, class U>
using Conditional = std::conditional<condition, T, U>;

template <class T, class... Candidates>
constexpr bool SupportType() {
  return Std::is_one_of_v<T, Candidates...>;
}

template <class T, size_t... sizes>
constexpr bool SupportBytes() {
  return ((sizeof(T) == sizes) || ...);
}

template <auto value, auto... candidates>
constexpr bool SupportEnum() {
  return ((value == candidates) || ...);
}

}  // namespace AscendC
