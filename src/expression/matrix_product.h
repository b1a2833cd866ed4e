#pragma once

#include "belay/expression/arithmetic.h"

namespace belay {

// Whether the array is a matrix or a batch of them, none empty, whose rows or columns are dense.
bool suits_cube(const Array& array);

// Multiplies such arrays, of one rank, with the cube's arithmetic. The output must overlap neither input.
void multiply_matrices(const Array& out, const Array& a, const Array& b);

}  // namespace belay
