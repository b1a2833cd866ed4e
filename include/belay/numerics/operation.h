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
  Div,
  Max,  // NaN if either is.
  Min,
  And,
  Or,
  Xor,
  ShiftLeft,   // By b, read as unsigned. Shifts past the width empty the value.
  ShiftRight,  // Arithmetic for signed types.
  ShiftRightRounded,
  MulHigh,
  LeakyRelu,  // a < 0 ? a * b : a
  AddRelu,
  SubRelu,
  AbsSub,
  ExpSub,
  // Of three.
  MulAdd,  // a * b + c
  MulAddRelu,
};

constexpr unsigned arity_of(Op op) { return op < Op::Add ? 1 : op < Op::MulAdd ? 2 : 3; }

// In the order of the vendor's CMPMODE.
enum class Comparison : uint8_t { Less, Greater, Equal, LessEqual, GreaterEqual, NotEqual };

}  // namespace belay
