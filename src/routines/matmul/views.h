#pragma once

// Where the elements of a Matmul's operands lie.

#include "belay/routines/matmul.h"
#include "instructions/cube/operands.h"

namespace belay {

// A matrix in a device's memory.
struct MatrixView {
  Region region;
  ElementType type;
  MatrixLayout layout;

  MatrixView offset_by(int64_t elements) const {
    return {region.offset_by(elements * bits_of(type) / 8), type, layout};
  }
  MatrixView from(int64_t row, int64_t column) const { return offset_by(layout(row, column)); }
  MatrixView transposed() const { return {region, type, layout.transposed()}; }
  Matrix matrix() const { return {region.data, type, layout}; }
  // The object takes any alignment that a block of a matrix can have.
  Operand as_operand(const char* role, Access access, int64_t rows, int64_t columns) const {
    return operand(role, access, region, footprint_of(type, layout, rows, columns), 1);
  }
};

// The factors, m by k and k by n whether or not they are kept transposed, and their scales likewise.
MatrixView view_of_a(const MatmulState& state, Arch arch);
MatrixView view_of_b(const MatmulState& state, Arch arch);
MatrixView view_of_a_scales(const MatmulState& state);
MatrixView view_of_b_scales(const MatmulState& state);

// A factor that a callback loaded into L1: `rows` by `columns` as the product sees it.
MatrixView view_of_loaded(const MatmulOperand& factor, const Region& l1, int64_t rows, int64_t columns);

// The whole result, or a block of it on its own.
MatrixView view_of_c(const MatmulState& state, const Region& region);
MatrixView view_of_block(const MatmulState& state, const Region& region, int64_t rows, int64_t columns);

// Member `index` of a batch. A `step` that is not 0 replaces the layout's distance between members.
MatrixView batch_view_of_a(const MatmulState& state, int64_t index, int64_t step);
MatrixView batch_view_of_b(const MatmulState& state, int64_t index, int64_t step);
MatrixView batch_view_of_c(const MatmulState& state, const Region& region, int64_t index);

}  // namespace belay
