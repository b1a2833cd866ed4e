#pragma once

#include <cstdint>

namespace belay {

// Elementwise arithmetic on sources a, b and c. Sixteen-bit floats compute as float and round once.
enum class Op : uint8_t {
  // Of one source.
  Abs,
  Neg,
  Not,
  Relu,
  Exp,
  Log,
  Sqrt,
  Rsqrt,
  Reciprocal,
  // Of two.
  Add,
  Sub,
  Mul,
  Div,  // Guess: an integer divided by zero has all bits set.
  Max,  // NaN if either is.
  Min,
  And,
  Or,
  Xor,
  ShiftLeft,   // By b, read as unsigned. Shifts past the width empty the value.
  ShiftRight,  // Arithmetic for signed types.
  ShiftRightRounded,
  MulHigh,
  LeakyRelu,  // a > 0 || a is +0 ? a : a * b
  AddRelu,
  SubRelu,
  AbsSub,
  ExpSub,
  // Of three.
  MulAdd,  // a * b + c
  MulAddRelu,
};

constexpr unsigned kOpCount = static_cast<unsigned>(Op::MulAddRelu) + 1;

constexpr unsigned arity_of(Op op) { return op < Op::Add ? 1 : op < Op::MulAdd ? 2 : 3; }

constexpr bool is_bitwise(Op op) { return op == Op::Not || op == Op::And || op == Op::Or || op == Op::Xor; }

// The first six are in the order of the vendor's CMPMODE. Only NotEqual holds for NaN.
enum class Comparison : uint8_t { Less, Greater, Equal, LessEqual, GreaterEqual, NotEqual, LessOrGreater };

constexpr unsigned kComparisonCount = static_cast<unsigned>(Comparison::LessOrGreater) + 1;

}  // namespace belay
