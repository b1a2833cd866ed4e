#pragma once

// PyTorch's rules for arithmetic on mixed types, which aclnn follows.

#include "belay/numerics/element_type.h"

namespace belay {

// From lowest to highest: bool, integer, float, complex.
constexpr int category_of(ElementType type) {
  return is_complex(type) ? 3 : is_float(type) ? 2 : is_integer(type) ? 1 : 0;
}

constexpr bool can_cast(ElementType from, ElementType to) { return category_of(from) <= category_of(to); }

constexpr ElementType complex_type_of(ElementType type) {
  using E = ElementType;
  const E part = real_type_of(type);
  return part == E::F64 ? E::C128 : part == E::F16 ? E::C32 : E::C64;
}

// Of two tensors.
constexpr ElementType promote(ElementType a, ElementType b) {
  if (a == b) return a;
  if (is_complex(a) || is_complex(b)) return complex_type_of(promote(real_type_of(a), real_type_of(b)));
  if (category_of(a) != category_of(b)) return category_of(a) > category_of(b) ? a : b;
  if (bits_of(a) != bits_of(b)) return bits_of(a) > bits_of(b) ? a : b;
  return is_float(a) ? ElementType::F32 : ElementType::I16;
}

// A scalar counts only by its category.
constexpr ElementType promote_with_scalar(ElementType tensor, ElementType scalar) {
  if (can_cast(scalar, tensor)) return tensor;
  if (is_complex(scalar)) return complex_type_of(tensor);
  return is_float(scalar) ? ElementType::F32 : ElementType::I64;
}

}  // namespace belay
