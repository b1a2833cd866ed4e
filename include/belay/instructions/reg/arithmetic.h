#pragma once

// Lanewise arithmetic. What a host does in an instruction or two is spelt out, and tested against the
// numerics layer; everything else calls that layer's loops.

#include "belay/instructions/reg/registers.h"
#include "belay/numerics/loops.h"

namespace belay::reg {

template <class T>
constexpr bool kIsFloat = std::is_same_v<T, float> || std::is_same_v<T, Half> || std::is_same_v<T, BFloat16>;
template <class T>
constexpr bool kIsComplex = std::is_same_v<T, Complex<Half>> || std::is_same_v<T, Complex<float>>;

// Elements of type T as numbers that the host computes on: 16-bit floats become floats.
template <class T, class U, int N>
BELAY_LANEWISE auto numbers(Vec<U, N> bits) {
  if constexpr (std::is_same_v<T, BFloat16>) {
    return viewed_as<float>(cast_to<uint32_t>(bits) << 16);
  } else if constexpr (kIsFloat<T>) {
    return cast_to<float>(viewed_as<T>(bits));
  } else if constexpr (std::is_signed_v<T>) {
    return viewed_as<T>(bits);
  } else {
    return bits;
  }
}

// The reverse, rounding to nearest even.
template <class T, class U, int N>
BELAY_LANEWISE Vec<Unsigned<sizeof(T)>, N> encoded(Vec<U, N> x) {
  if constexpr (std::is_same_v<T, BFloat16>) {
    const auto wide = viewed_as<uint32_t>(x);
    const auto rounded = (wide + 0x7FFF + (wide >> 16 & 1)) >> 16;
    return cast_to<uint16_t>(__builtin_elementwise_abs(x) <= __builtin_inff() ? rounded : 0x7FFFu);
  } else if constexpr (std::is_same_v<T, Half>) {
    return viewed_as<uint16_t>(cast_to<Half>(x));
  } else {
    return viewed_as<Unsigned<sizeof(T)>>(x);
  }
}

// Subnormal floats become zeros of the same sign.
template <class T, class U, int N>
BELAY_LANEWISE Vec<U, N> flushed(Vec<U, N> bits) {
  constexpr FloatFormat kFormat = format_of(element_type_of<T>);
  constexpr U kExponent = kFormat.infinity, kFraction = kFormat.sign_bit() - 1 - kExponent;
  // The lesser is all of the fraction's bits, or none. That is quicker than comparing and selecting.
  return bits & (__builtin_elementwise_min(bits & kExponent, Vec<U, N>(kFraction)) | U(~kFraction));
}

// The operands are copies, so that no register of the caller's has its address taken.
template <class Result, class V>
BELAY_LANEWISE Result run_loop(const Loop& loop, size_t count, V a, V b = {}) {
  Result result;
  loop(count, &result, &a, &b);
  return result;
}

template <Op op, class T, class U, int N>
BELAY_LANEWISE Vec<U, N> compute_floats(Vec<U, N> a, Vec<U, N> b, Vec<U, N> c) {
  constexpr U kSign = U{1} << (8 * sizeof(U) - 1);
  const Vec<float, N> x = numbers<T>(a), y = numbers<T>(b);
  if constexpr (op == Op::Abs)
    return a & U(~kSign);
  else if constexpr (op == Op::Neg)
    return a ^ kSign;
  else if constexpr (op == Op::Relu)
    return encoded<T>(x <= 0 ? 0.0f : x);
  else if constexpr (op == Op::Sqrt)
    return encoded<T>(__builtin_elementwise_sqrt(x));
  else if constexpr (op == Op::Add)
    return encoded<T>(x + y);
  else if constexpr (op == Op::Sub)
    return encoded<T>(x - y);
  else if constexpr (op == Op::Mul)
    return encoded<T>(x * y);
  else if constexpr (op == Op::Div)
    return encoded<T>(x / y);
  else if constexpr (op == Op::Max)
    return encoded<T>(__builtin_elementwise_maximum(x, y));
  else if constexpr (op == Op::Min)
    return encoded<T>(__builtin_elementwise_minimum(x, y));
  else if constexpr (op == Op::LeakyRelu)
    return a >= kSign ? encoded<T>(x * y) : a;
  else if constexpr (op == Op::AbsSub)
    return encoded<T>(__builtin_elementwise_abs(x - y));
  else if constexpr (op == Op::MulAdd)
    return encoded<T>(__builtin_elementwise_fma(x, y, numbers<T>(c)));
  else
    return run_loop<Vec<U, N>>(arithmetic_loop(op, element_type_of<T>), N, a, b);
}

// Sums and products are formed on the unsigned bits, where they wrap.
template <Op op, class T, class U, int N>
BELAY_LANEWISE Vec<U, N> compute_integers(Vec<U, N> a, Vec<U, N> b, Vec<U, N> c) {
  constexpr U kLastBit = 8 * sizeof(U) - 1;
  const auto x = numbers<T>(a), y = numbers<T>(b);
  if constexpr (op == Op::Abs)
    return x < 0 ? -a : a;
  else if constexpr (op == Op::Neg)
    return -a;
  else if constexpr (op == Op::Relu)
    return x < 0 ? U{0} : a;
  else if constexpr (op == Op::Add)
    return a + b;
  else if constexpr (op == Op::Sub)
    return a - b;
  else if constexpr (op == Op::Mul)
    return a * b;
  else if constexpr (op == Op::Max)
    return x < y ? b : a;
  else if constexpr (op == Op::Min)
    return x < y ? a : b;
  else if constexpr (op == Op::AbsSub)
    return compute_integers<Op::Abs, T>(a - b, b, c);
  else if constexpr (op == Op::MulAdd)
    return a * b + c;
  else if constexpr (op == Op::ShiftLeft)
    return b > kLastBit ? U{0} : a << (b & kLastBit);
  else if constexpr (op == Op::ShiftRight && std::is_unsigned_v<T>)
    return b > kLastBit ? U{0} : a >> (b & kLastBit);
  else if constexpr (op == Op::ShiftRight)
    return encoded<T>(x >> viewed_as<T>(b > kLastBit ? kLastBit : b));
  else
    return run_loop<Vec<U, N>>(arithmetic_loop(op, element_type_of<T>), N, a, b);
}

// `op` on the bits of elements of type T.
template <Op op, class T, class U, int N>
BELAY_LANEWISE Vec<U, N> compute(Vec<U, N> a, Vec<U, N> b = {}, Vec<U, N> c = {}) {
  if constexpr (op == Op::Not)
    return ~a;
  else if constexpr (op == Op::And)
    return a & b;
  else if constexpr (op == Op::Or)
    return a | b;
  else if constexpr (op == Op::Xor)
    return a ^ b;
  else if constexpr (kIsComplex<T>)
    return run_loop<Vec<U, N>>(arithmetic_loop(op, element_type_of<T>), N, a, b);
  else if constexpr (kIsFloat<T>)
    return compute_floats<op, T>(a, b, c);
  else
    return compute_integers<op, T>(a, b, c);
}

// The same for the instructions that take and give no subnormals unless they are asked to.
template <Op op, class T, bool flushes, class U, int N>
BELAY_LANEWISE Vec<U, N> compute_flushing(Vec<U, N> a, Vec<U, N> b = {}) {
  if constexpr (!flushes || !kIsFloat<T>)
    return compute<op, T>(a, b);
  else if constexpr (op == Op::Exp)
    return flushed<T>(compute<op, T>(a));
  else if constexpr (op == Op::Div)
    return flushed<T>(compute<op, T>(flushed<T>(a), flushed<T>(b)));
  else
    return compute<op, T>(flushed<T>(a));
}

// The logarithm to the base whose natural logarithm is 1 / `scale`. It computes as float.
template <class T, bool flushes, class U, int N>
BELAY_LANEWISE Vec<U, N> scaled_log(Vec<U, N> a, double scale) {
  const auto x = encoded<float>(numbers<T>(a));
  const auto log = cast_to<double>(numbers<float>(compute_flushing<Op::Log, float, flushes>(x)));
  return encoded<T>(cast_to<float>(log * scale));
}

template <Comparison comparison, class T, class U, int N>
BELAY_LANEWISE Predicate<N> compare(Vec<U, N> a, Vec<U, N> b) {
  const auto x = numbers<T>(a), y = numbers<T>(b);
  if constexpr (comparison == Comparison::Less)
    return cast_to<bool>(x < y);
  else if constexpr (comparison == Comparison::Greater)
    return cast_to<bool>(x > y);
  else if constexpr (comparison == Comparison::Equal)
    return cast_to<bool>(x == y);
  else if constexpr (comparison == Comparison::LessEqual)
    return cast_to<bool>(x <= y);
  else if constexpr (comparison == Comparison::GreaterEqual)
    return cast_to<bool>(x >= y);
  else
    return cast_to<bool>(x != y);
}

// a + b + carry_in on 32-bit lanes. To subtract, pass ~b: a carry then means that nothing was borrowed.
template <class R>
BELAY_LANEWISE void add_with_carry(Mask& carry, R& sum, Bits<R> a, Bits<R> b, Predicate<64> carry_in,
                                   Mask mask) {
  const Bits<R> partial = a + b, total = partial + ones_where<uint32_t>(carry_in);
  assign<false>(sum, total, mask);
  carry = mask_of(cast_to<bool>((partial < a) | (total < partial)) & active<64>(mask));
}

// first, first + 1... or the same lanes in reverse.
template <class R, bool descends, class Scalar>
BELAY_LANEWISE Bits<R> counting(Scalar first) {
  using T = Element<R>;
  const Bits<R> up = iota<Lane<R>, kLanes<R>>(), steps = descends ? Lane<R>{kLanes<R> - 1} - up : up;
  if constexpr (kIsFloat<T>) {
    return encoded<T>(numbers<T>(splat<R>(first)) + cast_to<float>(steps));
  } else {
    return splat<R>(first) + steps;
  }
}

}  // namespace belay::reg
