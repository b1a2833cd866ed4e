#pragma once

#include <span>

#include "belay/expression/arithmetic.h"
#include "numerics/formula.h"

namespace belay {

// Applies a formula to every element. The inputs broadcast to the output, and may overlap it.
void evaluate(const Formula& formula, const Array& output, std::span<const Array> inputs);

}  // namespace belay
