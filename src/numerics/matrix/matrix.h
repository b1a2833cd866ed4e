#pragma once

#include <cstddef>

#include "belay/numerics/matrix_layout.h"

namespace belay {

struct Matrix {
  std::byte* data = nullptr;
  ElementType type = ElementType::F32;
  MatrixLayout layout = {};

  explicit operator bool() const { return data != nullptr; }
  bool operator==(const Matrix& other) const;

  std::byte* at(int64_t row, int64_t column) const { return data + layout(row, column) * bits_of(type) / 8; }
  // The part from an element on. Along a blocked axis it must start a block.
  Matrix from(int64_t row, int64_t column) const { return {at(row, column), type, layout}; }
  Matrix transposed() const { return {data, type, layout.transposed()}; }
};

// Copies between any two layouts. The elements of both are as wide as the source's.
void copy_matrix(const Matrix& to, const Matrix& from, int64_t rows, int64_t columns);

// Zeroes the columns from `begin` to `end`, which lie side by side.
void zero_columns(const Matrix& matrix, int64_t rows, int64_t begin, int64_t end);

}  // namespace belay
