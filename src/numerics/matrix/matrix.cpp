#include "numerics/matrix/matrix.h"

#include <algorithm>
#include <cstring>
#include <tuple>

#include "numerics/rearrange.h"

namespace belay {
namespace {

// Cuts `count` indices into stretches that are plain strides on both sides: all whole blocks, then the rest.
// Calls visit(first, blocks, block_size).
template <class Visit>
void for_each_stretch(const Axis& to, const Axis& from, int64_t count, const Visit& visit) {
  const int64_t small = std::min(to.block(), from.block()), large = std::max(to.block(), from.block());
  // Blocks of two sizes are strides only within the larger.
  const int64_t reach = small == large ? count : std::min(large, count);
  for (int64_t first = 0; first < count; first += reach) {
    const int64_t size = std::min(reach, count - first), blocks = size >> __builtin_ctzll(small);
    if (blocks > 0) visit(first, blocks, small);
    if (size > blocks * small) visit(first + blocks * small, 1, size - blocks * small);
  }
}

void copy_whole_bytes(const Matrix& to, const Matrix& from, int64_t rows, int64_t columns) {
  const int64_t bytes = bytes_of(from.type);
  const auto add = [bytes](Rearrangement& copy, const Axis& out, const Axis& in, int64_t blocks,
                           int64_t size) {
    copy.along(size, out.step * bytes, in.step * bytes).along(blocks, out(size) * bytes, in(size)*bytes);
  };
  const MatrixLayout &out = to.layout, &in = from.layout;
  for_each_stretch(out.rows, in.rows, rows, [&](int64_t row, int64_t bands, int64_t height) {
    for_each_stretch(out.columns, in.columns, columns, [&](int64_t column, int64_t strips, int64_t width) {
      Rearrangement copy(bytes);
      add(copy, out.columns, in.columns, strips, width);
      add(copy, out.rows, in.rows, bands, height);
      copy.run(to.data + out(row, column) * bytes, from.at(row, column));
    });
  });
}

// Whether neighbours along `fast` share a byte, wherever they are along `slow`.
bool has_pairs(const Axis& fast, const Axis& slow, int64_t count) {
  return fast.step == 1 && (count | fast.block_step | slow.step | slow.block_step) % 2 == 0;
}

Matrix as_pairs_of_columns(const Matrix& matrix) {
  const auto [rows, columns] = matrix.layout;
  return {matrix.data,
          ElementType::U8,
          {{rows.step / 2, rows.block_step / 2, rows.block_bits},
           {1, columns.block_step / 2, static_cast<uint8_t>(columns.block_bits - 1)}}};
}

void copy_nibbles(const Matrix& to, const Matrix& from, int64_t rows, int64_t columns) {
  const MatrixLayout out = to.layout, in = from.layout;
  auto* target = reinterpret_cast<uint8_t*>(to.data);
  const auto* source = reinterpret_cast<const uint8_t*>(from.data);
  const bool reads_pairs = has_pairs(in.columns, in.rows, columns);
  if (reads_pairs && has_pairs(out.columns, out.rows, columns))
    return copy_whole_bytes(as_pairs_of_columns(to), as_pairs_of_columns(from), rows, columns / 2);

  if (reads_pairs && has_pairs(out.rows, out.columns, rows)) {
    for (int64_t row = 0; row < rows; row += 2) {
      const uint8_t *upper = source + in.rows(row) / 2, *lower = source + in.rows(row + 1) / 2;
      for (int64_t column = 0; column < columns; column += 2) {
        const uint8_t a = upper[in.columns(column) >> 1], b = lower[in.columns(column) >> 1];
        uint8_t* pair = target + (out(row, column) >> 1);
        pair[0] = (a & 0xF) | b << 4;
        pair[out.columns.step >> 1] = a >> 4 | (b & 0xF0);
      }
    }
    return;
  }
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t column = 0; column < columns; ++column) {
      const int64_t read = in(row, column), written = out(row, column);
      const int value = source[read >> 1] >> (read & 1) * 4 & 0xF, shift = (written & 1) * 4;
      target[written >> 1] = (target[written >> 1] & 0xF0 >> shift) | value << shift;
    }
  }
}

}  // namespace

bool Matrix::operator==(const Matrix& other) const {
  const auto fields = [](const Axis& axis) { return std::tie(axis.step, axis.block_step, axis.block_bits); };
  return data == other.data && type == other.type && fields(layout.rows) == fields(other.layout.rows) &&
         fields(layout.columns) == fields(other.layout.columns);
}

void copy_matrix(const Matrix& to, const Matrix& from, int64_t rows, int64_t columns) {
  if (bits_of(from.type) >= 8) return copy_whole_bytes(to, from, rows, columns);
  if (from.layout.columns.step == 1) return copy_nibbles(to, from, rows, columns);
  copy_nibbles(to.transposed(), from.transposed(), columns, rows);
}

void zero_columns(const Matrix& matrix, int64_t rows, int64_t begin, int64_t end) {
  if (begin >= end) return;
  for (int64_t row = 0; row < rows; ++row)
    std::memset(matrix.at(row, begin), 0, bytes_of(matrix.type, end - begin));
}

}  // namespace belay
