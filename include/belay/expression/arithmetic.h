#pragma once

// Arithmetic on whole tensors, in one pass over memory, on this thread and the pool's.
//
// Inputs broadcast to the output's shape and may overlap it in any way. Every function throws an exception
// that names the shapes or types if it cannot do as asked, before it writes anything.

#include <cstddef>

#include "belay/numerics/element_type.h"

namespace belay {

// A borrowed view. A rank of zero makes it one element.
struct Array {
  void* data;
  ElementType type;
  size_t rank = 0;
  const int64_t* shape = nullptr;
  const int64_t* strides = nullptr;  // In elements, of any sign.
};

// On bools, Add is "or" and Mul is "and". Xdivy is zero where `a` is, and a / b elsewhere.
enum class Arithmetic : uint8_t { Add, Sub, Mul, Div, Xdivy };

// out = a op b, with both converted to `type` first. Add and Sub multiply b by `alpha` if it is given: one
// element of any type, which is applied to 16-bit floats in float.
void compute(Arithmetic op, ElementType type, const Array& out, const Array& a, const Array& b,
             const Array* alpha = nullptr);

// As C++ converts: floats to integers towards zero, and complex numbers to their real parts.
void convert(const Array& out, const Array& in);

}  // namespace belay
