#pragma once

// Each elementwise operation on one element, written plainly.

#include "belay/numerics/operation.h"
#include "support/elements.h"

namespace belay::testing {

// From codes to a code, all of `type`.
uint64_t reference(Op op, ElementType type, uint64_t a, uint64_t b = 0, uint64_t c = 0,
                   Overflow overflow = Overflow::Natural);
bool reference(Comparison comparison, Exact a, Exact b);

// How many units in the last place a loop may be from the reference.
unsigned tolerance_of(Op op, ElementType type);

}  // namespace belay::testing
