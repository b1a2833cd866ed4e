#pragma once

// The cube's arithmetic, shared by Mmad and the Matmul object.

#include <vector>

#include "belay/numerics/rounding.h"
#include "numerics/matrix/matrix.h"

namespace belay {

// In a block-scaled (MX) product this many elements along k share a scale.
constexpr int64_t kElementsPerScale = 32;

// Sums are floats, or 32-bit integers, in strips of 16 columns: the layout of L0C.
constexpr uint32_t kSumColumns = 16;
constexpr uint32_t kSumRowBytes = 4 * kSumColumns;

struct Sums {
  std::byte* data;
  ElementType type;
  int64_t strip_rows;  // From one strip to the next.

  std::byte* at(int64_t row, int64_t strip) const { return data + (strip * strip_rows + row) * kSumRowBytes; }
  // `column` starts a strip.
  Sums from(int64_t row, int64_t column) const { return {at(row, column / kSumColumns), type, strip_rows}; }
  MatrixLayout layout() const { return MatrixLayout::strips(kSumColumns, strip_rows * kSumColumns); }
};

// HF32 rounds float factors to a shorter mantissa.
struct Hf32 {
  uint8_t mantissa_bits = 0;  // 0 if it is off.
  bool ties_to_even = true;
};

// A matrix whose rows share their elements, as the windows of a convolution do. Each row is made of runs, and
// run j of row i starts at element row_starts[i] + run_starts[j].
struct Windows {
  static constexpr int64_t kRun = 16;

  std::vector<std::byte> elements;
  std::vector<int32_t> row_starts;  // For whole fractals of rows.
  std::vector<int32_t> run_starts;
};

struct Product {
  int64_t m, n, k;
  Matrix a, b;                // m by k, and k by n.
  Matrix a_scales, b_scales;  // If set: m by k / 32, and k / 32 by n.
  const std::byte* bias;      // If set, the sums start from these n values of their own type.
  bool accumulates;           // Otherwise they start from what they hold, or from zero.
  Hf32 hf32;
  // If set, they hold the elements of a, which has 8 or 16 bits and no scales, and b is laid out as in L0B.
  const Windows* a_windows;
};

// Adds the products in order of k, so a result does not depend on how its sum was cut into calls. The sums
// must have room for whole fractals.
void multiply(const Product& product, const Sums& sums);

// Undoes 2-in-4 sparsity. `kept` is k / 2 by n, and each of its elements has an index of two bits. The result
// lasts until the thread's next call.
Matrix expand_sparse(const Matrix& kept, const std::byte* indices, const MatrixLayout& index_layout,
                     int64_t k, int64_t n);

}  // namespace belay
