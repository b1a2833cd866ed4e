#pragma once

// Operations across the lanes of a register.

#include "belay/instructions/reg/arithmetic.h"

namespace belay::reg {

// Moves the active lanes to the front of `out`, which must be zeroed, and returns their size in bytes.
uint32_t squeeze_lanes(void* out, const void* in, unsigned lane_bytes, const LaneMask& on);
void rank_lanes(void* out, unsigned lane_bytes, const LaneMask& on);
void permute_lanes(void* out, const void* in, const void* indices, unsigned lane_bytes);
// Adds to 128 counters how many active bytes are equal to, or if `cumulative` at most, `first`, `first`
// + 1...
void count_bytes(void* counters, const void* bytes, const LaneMask& on, unsigned first, bool cumulative);

template <class V>
struct Two {
  V first, second;
};

template <class T, int N>
BELAY_LANEWISE Two<Vec<T, N>> interleaved(Vec<T, N> a, Vec<T, N> b) {
  const Vec<T, 2 * N> both = zipped(a, b);
  return {slice<0, N>(both), slice<N, N>(both)};
}

template <class T, int N>
BELAY_LANEWISE Two<Vec<T, N>> deinterleaved(Vec<T, N> a, Vec<T, N> b) {
  const Vec<T, 2 * N> both = joined(a, b);
  return {slice<0, N, 2>(both), slice<1, N, 2>(both)};
}

template <class R, class V>
BELAY_LANEWISE void set_both(R& first, R& second, Two<V> values) {
  set_bits(first, values.first);
  set_bits(second, values.second);
}

// Indices wrap around.
template <class T, int N>
BELAY_LANEWISE Vec<T, N> permuted(Vec<T, N> v, Vec<T, N> indices) {
  Vec<T, N> out;
  permute_lanes(&out, &v, &indices, sizeof(T));
  return out;
}

// For each lane, the number of active lanes before it.
template <class T, int N>
BELAY_LANEWISE Vec<T, N> ranks(Predicate<N> on) {
  Vec<T, N> out;
  rank_lanes(&out, sizeof(T), lane_mask(on));
  return out;
}

// `v` in one half of a vector twice as long, and zeros in the other.
template <bool high, class T, int N>
BELAY_LANEWISE Vec<T, 2 * N> in_half(Vec<T, N> v) {
  return high ? joined(Vec<T, N>{}, v) : joined(v, Vec<T, N>{});
}

// Combines neighbours, as the card does, until `count` lanes are left.
template <Op op, class T, int count, class U, int N>
BELAY_LANEWISE Vec<U, count> folded(Vec<U, N> v) {
  if constexpr (N == count) {
    return v;
  } else {
    return folded<op, T, count>(compute<op, T>(slice<0, N / 2, 2>(v), slice<1, N / 2, 2>(v)));
  }
}

// The bits of the value that `op`, one of Add, Max and Min, ignores.
template <Op op, class T>
constexpr Unsigned<sizeof(T)> identity_of() {
  using U = Unsigned<sizeof(T)>;
  constexpr U kSign = U{1} << (8 * sizeof(T) - 1);
  if (op == Op::Add) return 0;
  if (kIsFloat<T>) return U(format_of(element_type_of<T>).infinity) | (op == Op::Max ? kSign : 0);
  return U(op == Op::Max ? 0 : -1) ^ (std::is_signed_v<T> ? kSign : 0);
}

// Reduces the active elements in `count` equal parts of the source, to the first lanes of a zeroed register.
template <Op op, int count, class D, class S>
BELAY_LANEWISE Bits<D> reduced(const S& source, const Mask& mask) {
  using T = Element<S>;
  const Bits<S> in = active<kLanes<S>>(mask) ? bits(source) : Bits<S>(identity_of<op, T>());
  if constexpr (sizeof(Element<D>) > sizeof(T)) {
    return resized<kLanes<D>>(folded<op, Element<D>, count>(cast_to<Lane<D>>(numbers<T>(in))));
  } else {
    return resized<kLanes<D>>(folded<op, T, count>(in));
  }
}

// The index of the first active element that is `extreme` or NaN; 0 if there is none.
template <class R>
BELAY_LANEWISE unsigned first_index_of(Lane<R> extreme, const R& source, const Mask& mask) {
  const Bits<R> in = bits(source);
  const auto found = compare<Comparison::Equal, Element<R>>(in, Bits<R>(extreme)) |
                     compare<Comparison::NotEqual, Element<R>>(in, in);
  const LaneMask lanes = lane_mask(found & active<kLanes<R>>(mask));
  if (lanes.words[0]) return __builtin_ctzll(lanes.words[0]);
  return lanes.words[1] ? 64 + __builtin_ctzll(lanes.words[1]) : 0;
}

}  // namespace belay::reg
