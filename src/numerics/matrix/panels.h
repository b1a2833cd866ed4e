#pragma once

#include "numerics/matrix/product.h"

namespace belay {

// A block of a product, widened and laid out for the inner loop. Padding is zero.
struct Panels {
  // F32, or a type whose neighbours along k are multiplied by one instruction: I16, or BF16 and I8 on CPUs
  // with dot products.
  ElementType type;
  const std::byte* a;
  const int32_t *row_starts, *run_starts;  // Into a, as in Windows.
  const std::byte* b;                      // Strips of 16 columns.
  int64_t m, n, runs;
  int64_t used_of_run;  // Past so many elements, each run of floats is +0 in both factors.
  bool may_underflow;   // For BF16: a factor is subnormal, or a sum of products could be.
};

bool has_dot_products();

// Converts a matrix of 16-bit floats, whose rows lie in runs of 16, straight into a panel of floats.
void widen_runs(const Matrix& panel, const Matrix& source, int64_t rows, int64_t columns);

// Makes a finished panel of b from whole fractals of 16-bit floats, which are transposed as in L0B.
void transpose_fractals(const Matrix& panel, const Matrix& source, int64_t k, int64_t n);

// The last step in making a narrow panel of `count` elements: forms words from neighbours along k.
void form_words_of_a(const Matrix& panel, int64_t count);
void form_words_of_b(const Matrix& panel, int64_t count);

// The lowest exponent field among a BF16 panel's `count` elements that are not zero.
int lowest_exponent(const std::byte* panel, int64_t count);

// Adds a * b to the sums, or to `first_row` in their place, which has room for whole strips.
void multiply_panels(const Panels& panels, const Sums& sums, const std::byte* first_row);

}  // namespace belay
