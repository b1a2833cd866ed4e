#include "instructions/cube/deferred_unfolds.h"

#include <cstring>

namespace belay {

Windows* DeferredUnfolds::defer(const Operand& dst, const Matrix& matrix, int64_t rows, int64_t columns) {
  for (Unfold& unfold : unfolds_) {
    if (unfold.extent.size() != 0) continue;
    unfold.extent = dst.extent();
    unfold.matrix = matrix;
    unfold.rows = rows;
    unfold.columns = columns;
    return &unfold.windows;
  }
  return nullptr;
}

const Windows* DeferredUnfolds::find(const Operand& factor, const Matrix& matrix, int64_t rows,
                                     int64_t columns) {
  for (const Unfold& unfold : unfolds_) {
    if (unfold.extent.size() != 0 && unfold.matrix == matrix && rows <= unfold.rows &&
        columns == unfold.columns)
      return &unfold.windows;
  }
  lay_out(factor.extent());
  return nullptr;
}

void DeferredUnfolds::before_write(const Operand& dst, bool is_next) {
  const Extent written = dst.extent();
  for (Unfold& unfold : unfolds_) {
    if (is_next && dst.footprint.is_dense() && written.contains(unfold.extent)) unfold.extent = {};
  }
  lay_out(written);
}

void DeferredUnfolds::lay_out(Extent extent) {
  for (Unfold& unfold : unfolds_) {
    if (!unfold.extent.overlaps(extent)) continue;
    const Windows& windows = unfold.windows;
    const int64_t bytes = bytes_of(unfold.matrix.type);
    for (int64_t row = 0; row < unfold.rows; ++row) {
      for (int64_t column = 0; column < unfold.columns; column += Windows::kRun) {
        const int64_t start = windows.row_starts[row] + windows.run_starts[column / Windows::kRun];
        std::memcpy(unfold.matrix.at(row, column), &windows.elements[start * bytes], Windows::kRun * bytes);
      }
    }
    unfold.extent = {};
  }
}

}  // namespace belay
