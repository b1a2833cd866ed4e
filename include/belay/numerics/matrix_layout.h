#pragma once

// Where a matrix keeps its elements. One form describes rows, columns and every arrangement of fractals.

#include <cstdint>

#include "belay/numerics/element_type.h"

namespace belay {

// A fractal, the cube's unit of work, is 16 rows of 32 bytes.
constexpr uint32_t kFractalRows = 16;
constexpr uint32_t kFractalBytes = 512;
constexpr uint32_t fractal_columns(ElementType type) { return 256 / bits_of(type); }
constexpr uint32_t fractal_elements(ElementType type) { return kFractalRows * fractal_columns(type); }

constexpr ElementType sum_type(ElementType factor) {
  return factor == ElementType::I8 || factor == ElementType::I4 ? ElementType::I32 : ElementType::F32;
}

// Whether the type can be a factor of a block-scaled (MX) product.
constexpr bool takes_block_scales(ElementType type) {
  return ElementType::F4E1M2 <= type && type <= ElementType::F8E5M2;
}

// One index of a matrix, cut into blocks. Steps count elements.
struct Axis {
  static constexpr uint8_t kUnblocked = 40;

  int64_t step;
  int64_t block_step;
  uint8_t block_bits;

  static constexpr Axis linear(int64_t step) { return {step, 0, kUnblocked}; }
  // `block` is a power of two.
  static constexpr Axis blocked(uint32_t block, int64_t step, int64_t block_step) {
    if (block_step == block * step) return linear(step);
    return {step, block_step, static_cast<uint8_t>(__builtin_ctz(block))};
  }

  constexpr int64_t block() const { return int64_t{1} << block_bits; }
  constexpr int64_t operator()(int64_t index) const {
    return (index >> block_bits) * block_step + (index & (block() - 1)) * step;
  }
};

struct MatrixLayout {
  Axis rows, columns;

  static constexpr MatrixLayout row_major(int64_t row_step) {
    return {Axis::linear(row_step), Axis::linear(1)};
  }
  // NZ: upright strips, each `width` columns wide and row-major.
  static constexpr MatrixLayout strips(uint32_t width, int64_t strip_step) {
    return {Axis::linear(width), Axis::blocked(width, 1, strip_step)};
  }
  // ZZ: fractals of `width` columns, side by side in bands of 16 rows.
  static constexpr MatrixLayout bands(uint32_t width, int64_t band_step) {
    return {Axis::blocked(kFractalRows, width, band_step), Axis::blocked(width, 1, kFractalRows * width)};
  }

  constexpr MatrixLayout transposed() const { return {columns, rows}; }
  constexpr int64_t operator()(int64_t row, int64_t column) const { return rows(row) + columns(column); }
};

}  // namespace belay
