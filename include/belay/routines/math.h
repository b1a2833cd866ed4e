#pragma once

// The elementwise routines of the high-level library. Each is one pass over its operands, where the card
// runs many instructions through temporary space.

#include "belay/instructions/elementwise.h"
#include "belay/numerics/functions.h"

namespace belay {

struct MathArguments {
  uint32_t count;
  Region temporary;  // Null if the caller gave none.
  VectorArgument destination;
  VectorArgument a, b = {}, c = {};
};

enum class Composite : uint8_t {
  Clamp,  // a between b and c
  Where,  // a where c is true, and b elsewhere
  LogicalAnd,
  LogicalOr,
  LogicalXor,
  LogicalNot
};

void math_routine(const Call& call, Function function, const MathArguments& arguments);
void math_routine(const Call& call, Op op, const MathArguments& arguments);
void math_routine(const Call& call, Rounding to_whole, const MathArguments& arguments);
void math_routine(const Call& call, Composite composite, const MathArguments& arguments);

}  // namespace belay
