#pragma once

#include <utility>

namespace AscendC::Std {

using std::declval, std::forward, std::move;
using std::index_sequence, std::integer_sequence, std::make_index_sequence, std::make_integer_sequence;

template <class T, T... values>
using IntegerSequence = integer_sequence<T, values...>;
template <class T, T count>
using MakeIntegerSequence = make_integer_sequence<T, count>;

}  // namespace AscendC::Std
