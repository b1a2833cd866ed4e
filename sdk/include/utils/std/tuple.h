#pragma once

#include <tuple>

#include "utils/std/type_traits.h"

namespace AscendC::Std {

using std::forward_as_tuple, std::get, std::make_tuple, std::tie, std::tuple;
using std::tuple_element, std::tuple_element_t, std::tuple_size, std::tuple_size_v;

template <class T>
struct is_tuple : false_type {};
template <class... Elements>
struct is_tuple<tuple<Elements...>> : true_type {};
template <class T>
struct is_tuple<const T> : is_tuple<T> {};
template <class T>
constexpr bool is_tuple_v = is_tuple<T>::value;

}  // namespace AscendC::Std
