#pragma once

// What happens to sums on their way out of the cube.

#include "numerics/matrix/product.h"

namespace belay {

// A scale is 64 bits: a float of which the top 19 bits count, a right shift (bits 32 to 36), an offset
// (37 to 45), and whether an 8-bit result is signed (46).
struct Requantization {
  bool relu = false;
  bool is_scaled = false;
  bool has_shift = false;  // The chip honours the shift.
  uint64_t scale = 0;
  const uint64_t* column_scales = nullptr;  // In place of `scale`.
  Rounding rounding = Rounding::NearestEven;
  Overflow overflow = Overflow::Natural;
};

// Writes m by n sums to `to`, converted to its type.
void requantize(const Matrix& to, const Sums& sums, int64_t m, int64_t n, const Requantization& how);

}  // namespace belay
