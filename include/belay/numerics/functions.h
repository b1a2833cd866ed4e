#pragma once

#include "belay/numerics/loops.h"

namespace belay {

// Mathematical and activation functions of sources a, b and c.
enum class Function : uint8_t {
  // Of one source.
  Acos,
  Acosh,
  Asin,
  Asinh,
  Atan,
  Atanh,
  Cos,
  Cosh,
  Digamma,
  Erf,
  Erfc,
  Frac,      // a - trunc(a)
  IsFinite,  // These three give 1 or 0.
  IsInf,
  IsNan,
  Lgamma,
  Log2,
  Log10,
  Sign,
  Sin,
  Sinh,
  Tan,
  Tanh,
  Sigmoid,
  Silu,
  Gelu,           // The approximation by tanh.
  SigmoidGelu,    // a * sigmoid(1.702 a)
  QuadraticGelu,  // With a clipped parabola for erf.
  // Of two.
  Fmod,
  Hypot,
  Power,
  IntegerPower,  // It wraps, and a negative exponent gives the truncated quotient.
  Swish,         // a * sigmoid(a * b)
  GeGlu,         // a * gelu(b)
  ReGlu,         // a * relu(b)
  // Of three.
  SwiGlu,  // a * swish(b, c)
};

constexpr unsigned kFunctionCount = static_cast<unsigned>(Function::SwiGlu) + 1;

constexpr unsigned arity_of(Function function) {
  return function < Function::Fmod ? 1 : function < Function::SwiGlu ? 2 : 3;
}

// Each function has one loop, which is about as precise as a float. Some need doubles to get there.
constexpr ElementType working_type(Function function) {
  if (function == Function::IntegerPower) return ElementType::I64;
  const bool cancels = function == Function::Digamma || function == Function::Lgamma ||
                       function == Function::Fmod || function == Function::Power;
  return cancels ? ElementType::F64 : ElementType::F32;
}

// Sources and result are of the working type.
Loop function_loop(Function function);

}  // namespace belay
