#pragma once

// Functions of a float that the library computes for many threads at once, with its SIMD loops. A thread
// leaves its argument in the frame, stops with Wait::Function, and finds the result in the same place.

#include <variant>

#include "belay/numerics/functions.h"

namespace belay::simt {

struct BatchedFunction {
  const char* name;  // In the C library, less the final f.
  std::variant<Op, Function> loop;
};

constexpr BatchedFunction kBatchedFunctions[] = {
    {"acos", Function::Acos},   {"acosh", Function::Acosh}, {"asin", Function::Asin},
    {"asinh", Function::Asinh}, {"atan", Function::Atan},   {"atanh", Function::Atanh},
    {"cos", Function::Cos},     {"cosh", Function::Cosh},   {"erf", Function::Erf},
    {"exp", Op::Exp},           {"log", Op::Log},           {"log10", Function::Log10},
    {"log2", Function::Log2},   {"sin", Function::Sin},     {"sinh", Function::Sinh},
    {"tan", Function::Tan},     {"tanh", Function::Tanh}};

}  // namespace belay::simt
