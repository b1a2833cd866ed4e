#pragma once

// Fixed-length vectors in clang's own notation, which it splits over whatever SIMD registers the host has.
// Register code is inlined into users' kernels, where a library of dispatched loops could not keep a value
// in a register from one instruction to the next.

#include <cstdint>
#include <type_traits>
#include <utility>

#include "belay/device/call.h"

// Unoptimised code would give every inlined temporary a stack slot of its own.
#ifdef __OPTIMIZE__
#define BELAY_LANEWISE BELAY_API
#else
#define BELAY_LANEWISE inline
#endif

namespace belay::reg {

template <class T, int N>
using Vec = T __attribute__((ext_vector_type(N)));

template <int N>
using Predicate = Vec<bool, N>;

template <int bytes>
using Unsigned = std::conditional_t<
    bytes == 1, uint8_t,
    std::conditional_t<bytes == 2, uint16_t, std::conditional_t<bytes == 4, uint32_t, uint64_t>>>;

// The same bytes as lanes of another type.
template <class To, class From, int N>
BELAY_LANEWISE auto viewed_as(Vec<From, N> v) {
  return __builtin_bit_cast(Vec<To, int(sizeof(From) * N / sizeof(To))>, v);
}

// Each lane converted as by static_cast.
template <class To, class From, int N>
BELAY_LANEWISE Vec<To, N> cast_to(Vec<From, N> v) {
  return __builtin_convertvector(v, Vec<To, N>);
}

namespace detail {

template <class T, int... i>
BELAY_LANEWISE auto iota(std::integer_sequence<int, i...>) {
  return Vec<T, sizeof...(i)>{static_cast<T>(i)...};
}

template <int first, int step, int repeat, class T, int N, int... i>
BELAY_LANEWISE Vec<T, sizeof...(i)> slice(Vec<T, N> v, std::integer_sequence<int, i...>) {
  return __builtin_shufflevector(v, v, (first + i / repeat * step) % N...);
}

template <class T, int N, int... i>
BELAY_LANEWISE Vec<T, sizeof...(i)> joined(Vec<T, N> a, Vec<T, N> b, std::integer_sequence<int, i...>) {
  return __builtin_shufflevector(a, b, (i < 2 * N ? i : N)...);
}

template <class T, int N, int... i>
BELAY_LANEWISE Vec<T, 2 * N> zipped(Vec<T, N> a, Vec<T, N> b, std::integer_sequence<int, i...>) {
  return __builtin_shufflevector(a, b, (i / 2 + i % 2 * N)...);
}

}  // namespace detail

// 0, 1, 2...
template <class T, int N>
BELAY_LANEWISE Vec<T, N> iota() {
  return detail::iota<T>(std::make_integer_sequence<int, N>());
}

// `count` lanes: from `first` on, `step` apart, each `repeat` times, and from the start again at the end.
template <int first, int count, int step = 1, int repeat = 1, class T, int N>
BELAY_LANEWISE Vec<T, count> slice(Vec<T, N> v) {
  return detail::slice<first, step, repeat>(v, std::make_integer_sequence<int, count>());
}

template <class T, int N>
BELAY_LANEWISE Vec<T, 2 * N> joined(Vec<T, N> low, Vec<T, N> high) {
  return detail::joined(low, high, std::make_integer_sequence<int, 2 * N>());
}

// Cut short, or filled up with zeros.
template <int count, class T, int N>
BELAY_LANEWISE Vec<T, count> resized(Vec<T, N> v) {
  return detail::joined(v, Vec<T, N>{}, std::make_integer_sequence<int, count>());
}

// a[0], b[0], a[1], b[1]...
template <class T, int N>
BELAY_LANEWISE Vec<T, 2 * N> zipped(Vec<T, N> a, Vec<T, N> b) {
  return detail::zipped(a, b, std::make_integer_sequence<int, 2 * N>());
}

// Lane `index` of every `group` unsigned lanes. Shifts fold with their neighbours better than shuffles do.
template <int group, int index, class T, int N>
BELAY_LANEWISE Vec<T, N / group> pick(Vec<T, N> v) {
  if constexpr (sizeof(T) * group <= 8) {
    return cast_to<T>(viewed_as<Unsigned<sizeof(T) * group>>(v) >> 8 * sizeof(T) * index);
  } else {
    return slice<index, N / group, group>(v);
  }
}

// The reverse of pick, with zeros in the other lanes.
template <int group, int index, class T, int N>
BELAY_LANEWISE Vec<T, N * group> spread(Vec<T, N> v) {
  return viewed_as<T>(cast_to<Unsigned<sizeof(T) * group>>(v) << 8 * sizeof(T) * index);
}

template <class T, int N>
BELAY_LANEWISE Vec<T, N> ones_where(Predicate<N> on) {
  return on ? Vec<T, N>(1) : Vec<T, N>{};
}

}  // namespace belay::reg
