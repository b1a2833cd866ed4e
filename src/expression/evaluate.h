#pragma once

#include <span>

#include "belay/expression/arithmetic.h"
#include "numerics/program.h"

namespace belay {

// Runs a program on every element, on this thread and the pool's. The operands are its outputs, which have
// one shape, and then inputs that broadcast to that and may overlap them.
void evaluate(const Program& program, std::span<const Array> operands);

}  // namespace belay
