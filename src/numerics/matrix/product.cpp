#include "numerics/matrix/product.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "belay/numerics/float_formats.h"
#include "belay/numerics/loops.h"
#include "belay/support/arithmetic.h"
#include "numerics/matrix/panels.h"
#include "numerics/scratch.h"

namespace belay {
namespace {

// Three strips of b fill half of a first-level cache, and the panels with their sums fit the second level.
constexpr int64_t kPanelM = 256, kPanelN = 384, kPanelK = 128;

bool operator==(const Axis& x, const Axis& y) {
  return x.step == y.step && x.block_step == y.block_step && x.block_bits == y.block_bits;
}

// Widens a matrix into `layout`, which packs it densely once both of its sides are whole fractals.
void widen(float* panel, const MatrixLayout& layout, const Matrix& source, int64_t rows, int64_t columns) {
  thread_local Scratch scratch;
  const int64_t count = round_up(rows, kFractalRows) * round_up(columns, kFractalRows);
  const bool is_ragged = count != rows * columns, is_float = source.type == ElementType::F32;
  Matrix packed = source;
  if (is_ragged || !(source.layout.rows == layout.rows && source.layout.columns == layout.columns)) {
    const size_t bytes = bytes_of(source.type, count);
    packed = {is_float ? reinterpret_cast<std::byte*>(panel) : scratch.get(bytes), source.type, layout};
    if (is_ragged) std::memset(packed.data, 0, bytes);
    copy_matrix(packed, source, rows, columns);
    if (is_float) return;
  }
  convert_loop(ElementType::F32, source.type)(count, panel, packed.data);
}

void round_to_hf32(float* values, int64_t count, Hf32 hf32) {
  const uint32_t lost = 23 - hf32.mantissa_bits, even = hf32.ties_to_even;
  auto* bits = reinterpret_cast<uint32_t*>(values);
  for (int64_t i = 0; i < count; ++i) {
    const bool is_finite = (bits[i] & 0x7F800000) != 0x7F800000;
    const uint32_t half = (1 << (lost - 1)) - (even & ~(bits[i] >> lost));
    bits[i] = is_finite ? (bits[i] + half) >> lost << lost : bits[i];
  }
}

float scale_at(const Matrix& scales, int64_t row, int64_t column) {
  static constexpr auto kValues = [] {
    std::array<float, 256> values{};
    for (uint32_t bits = 0; bits < 256; ++bits) values[bits] = decode_float(ElementType::F8E8M0, bits);
    return values;
  }();
  return kValues[static_cast<uint8_t>(*scales.at(row, column))];
}

// The start and the size of one block along an axis.
struct Span {
  int64_t first, size;

  Span(int64_t first, int64_t limit, int64_t end) : first(first), size(std::min(limit, end - first)) {}
  int64_t padded() const { return round_up(size, kFractalRows); }
};

const float* widen_a(const Product& product, Span m, Span k) {
  thread_local Scratch scratch;
  float* panel = scratch.get<float>(kPanelM * kPanelK);
  const MatrixLayout layout = MatrixLayout::bands(kSumColumns, kFractalRows * k.padded());
  widen(panel, layout, product.a.from(m.first, k.first), m.size, k.size);
  if (product.hf32.mantissa_bits) round_to_hf32(panel, m.padded() * k.padded(), product.hf32);
  if (!product.a_scales) return panel;
  for (int64_t row = 0; row < m.size; ++row) {
    for (int64_t column = 0; column < k.size; column += kSumColumns) {
      const float scale = scale_at(product.a_scales, m.first + row, (k.first + column) / kElementsPerScale);
      float* line = panel + layout(row, column);
      for (uint32_t i = 0; i < kSumColumns; ++i) line[i] *= scale;
    }
  }
  return panel;
}

const float* widen_b(const Product& product, Span k, Span n) {
  thread_local Scratch scratch;
  float* panel = scratch.get<float>(kPanelK * kPanelN);
  const MatrixLayout layout = MatrixLayout::strips(kSumColumns, kSumColumns * k.padded());
  widen(panel, layout, product.b.from(k.first, n.first), k.size, n.size);
  if (product.hf32.mantissa_bits) round_to_hf32(panel, k.padded() * n.padded(), product.hf32);
  if (!product.b_scales) return panel;
  for (int64_t column = 0; column < n.size; column += kSumColumns) {
    for (int64_t group = 0; group < k.size; group += kElementsPerScale) {
      float scales[kSumColumns] = {};
      for (int64_t i = 0; i < std::min<int64_t>(kSumColumns, n.size - column); ++i)
        scales[i] = scale_at(product.b_scales, (k.first + group) / kElementsPerScale, n.first + column + i);
      for (int64_t row = group; row < std::min(group + kElementsPerScale, k.size); ++row) {
        float* line = panel + layout(row, column);
        for (uint32_t i = 0; i < kSumColumns; ++i) line[i] *= scales[i];
      }
    }
  }
  return panel;
}

}  // namespace

void multiply(const Product& product, const Sums& sums) {
  for (int64_t n0 = 0; n0 < product.n; n0 += kPanelN) {
    const Span n(n0, kPanelN, product.n);
    uint32_t first_row[kPanelN];
    const bool starts_afresh = product.bias || !product.accumulates;
    if (starts_afresh) std::fill_n(first_row, n.padded(), 0);
    if (product.bias) std::memcpy(first_row, product.bias + 4 * n0, 4 * n.size);

    for (int64_t k0 = 0; k0 < product.k; k0 += kPanelK) {
      const Span k(k0, kPanelK, product.k);
      const float* b = widen_b(product, k, n);
      for (int64_t m0 = 0; m0 < product.m; m0 += kPanelM) {
        const Span m(m0, kPanelM, product.m);
        multiply_panels({widen_a(product, m, k), b, m.size, n.size, k.size, kFractalRows * k.padded()},
                        sums.from(m0, n0),
                        starts_afresh && k0 == 0 ? reinterpret_cast<std::byte*>(first_row) : nullptr);
      }
    }
  }
}

Matrix expand_sparse(const Matrix& kept, const std::byte* indices, const MatrixLayout& index_layout,
                     int64_t k, int64_t n) {
  thread_local Scratch scratch;
  const Matrix dense{scratch.get(k * n), kept.type, MatrixLayout::row_major(k).transposed()};
  for (int64_t column = 0; column < n; ++column) {
    for (int64_t group = 0; 4 * group < k; ++group) {
      int8_t four[5] = {};
      // The first of a pair is among the first three of its four, and the second among the last three.
      for (int second = 0; second < 2; ++second) {
        const int64_t position = index_layout(2 * group + second, column);
        const int index = static_cast<int>(indices[position / 4]) >> position % 4 * 2 & 3;
        four[index + second] += static_cast<int8_t>(*kept.at(2 * group + second, column));
      }
      for (int64_t i = 0; i < std::min<int64_t>(4, k - 4 * group); ++i)
        *dense.at(4 * group + i, column) = static_cast<std::byte>(four[i]);
    }
  }
  return dense;
}

}  // namespace belay
