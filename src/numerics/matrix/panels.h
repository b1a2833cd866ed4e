#pragma once

#include "numerics/matrix/product.h"

namespace belay {

// A block of a product, widened to floats and laid out for the inner loop. Padding is zero.
struct Panels {
  const float* a;  // Bands of 16 by 16 fractals.
  const float* b;  // Strips of 16 columns.
  int64_t m, n, k;
  int64_t panel_step;  // Between a's bands, and between b's strips.
};

// Adds a * b to the sums, or to `first_row` in their place, which has room for whole strips.
void multiply_panels(const Panels& panels, const Sums& sums, const std::byte* first_row);

}  // namespace belay
