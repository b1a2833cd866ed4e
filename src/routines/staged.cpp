#include "routines/staged.h"

#include "belay/numerics/loops.h"
#include "numerics/rearrange.h"
#include "numerics/scratch.h"
#include "routines/demands.h"

namespace belay {
namespace {

constexpr size_t kMaxOperands = 12;

thread_local Scratch staged[kMaxOperands], packed;

bool is_present(const RowsOperand& operand) {
  return operand.rows && operand.rows.rows != 0 && operand.rows.columns != 0;
}

Footprint footprint_of(const RowsOperand& operand) {
  const auto& [form, region, type, rows, columns, pitch] = operand.rows;
  if (form == Rows::Form::Strips) return Footprint::dense(bytes_of(type, uint64_t{rows} * columns));
  const bool fills_pitch = form == Rows::Form::Spread && operand.access != Access::Read;
  return Footprint::dense(bytes_of(type, fills_pitch ? pitch : columns))
      .repeated(rows, bytes_of(type, pitch));
}

// From the operand's own layout to dense rows, or back.
Rearrangement packing(const Rows& matrix, bool unpacks) {
  const int64_t size = bytes_of(matrix.type), row = bytes_of(matrix.type, matrix.columns);
  if (matrix.form == Rows::Form::Strips) return from_strips(size, matrix.rows, matrix.columns, unpacks);
  Rearrangement layout =
      Rearrangement(row).along(matrix.rows, row, bytes_of(matrix.type, matrix.pitch), unpacks);
  if (!unpacks || matrix.form != Rows::Form::Spread) return layout;
  return layout.along(matrix.pitch, size, 0);
}

bool is_dense(const Rows& matrix) {
  return matrix.form != Rows::Form::Strips &&
         (matrix.pitch == matrix.columns || (matrix.rows == 1 && matrix.form == Rows::Form::Plain));
}

void load(ElementType type, std::byte* to, const Rows& matrix, const std::byte* from) {
  const uint64_t count = uint64_t{matrix.rows} * matrix.columns;
  if (!is_dense(matrix)) {
    std::byte* dense = packed.get(bytes_of(matrix.type, count));
    packing(matrix, false).run(dense, from);
    from = dense;
  }
  convert_loop(type, matrix.type)(count, to, from);
}

void store(ElementType type, std::byte* to, const RowsOperand& operand, const std::byte* from) {
  const Rows& matrix = operand.rows;
  const uint64_t count = uint64_t{matrix.rows} * matrix.columns;
  std::byte* dense = is_dense(matrix) ? to : packed.get(bytes_of(matrix.type, count));
  convert_loop(matrix.type, type, operand.rounding, operand.overflow)(count, dense, from);
  if (dense != to) packing(matrix, true).run(to, dense);
}

}  // namespace

RowsOperand temporary(const Region& region) {
  const bool has_room =
      region.space != Space::Global && region.bounds.contains({region.data, region.data + kBlockBytes});
  const uint32_t bytes = has_room ? kBlockBytes : 0;
  return {"sharedTmpBuffer", Access::Scratch, {Rows::Form::Plain, region, ElementType::U8, 1, bytes, bytes}};
}

unsigned describe(const Call& call, std::span<const RowsOperand> all, Operand* operands) {
  unsigned count = 0;
  for (const RowsOperand& one : all) {
    if (!is_present(one)) continue;
    // The 950's routines take dense results, such as one mean for each row, at any address.
    const bool is_loose =
        one.rows.columns == 1 && one.rows.pitch == 1 && call.core->chip().arch == Arch::Dav3510;
    operands[count++] = operand(one.role, one.access, one.rows.region, footprint_of(one),
                                is_loose ? bytes_of(one.rows.type) : kBlockBytes);
  }
  if (const RowsOperand& space = all.front(); space.access == Access::Scratch) {
    expect_temporary_space(call, space.rows.region);
    for (const Operand& other : std::span(operands, count).subspan(is_present(space)))
      expect_apart_from_temporary(call, space.rows.region, other.role, other.extent());
  }
  return count;
}

void view_in_place(std::span<const RowsOperand> all, Operands operands, View* views) {
  const Operand* next = operands.data();
  for (const RowsOperand& one : all)
    *views++ = is_present(one) ? View{next++->data(), bytes_of(one.rows.type, one.rows.pitch)} : View{};
}

void run_staged(ElementType type, std::span<const RowsOperand> all, Operands operands, View* views,
                FunctionRef<void()> body) {
  std::byte* homes[kMaxOperands] = {};  // Of the results that have to be stored.
  const Operand* next = operands.data();
  for (size_t i = 0; i < all.size(); ++i) {
    if (!is_present(all[i])) continue;
    std::byte* const data = next++->data();
    const Rows& matrix = all[i].rows;
    if (all[i].access == Access::Scratch) continue;
    if (matrix.form == Rows::Form::Plain && matrix.type == type && matrix.columns > 1) {
      views[i] = {data, bytes_of(type, matrix.pitch)};
      continue;
    }
    const uint64_t row_bytes = bytes_of(type, matrix.columns);
    views[i] = {staged[i].get(matrix.rows * row_bytes), row_bytes};
    if (all[i].access != Access::Write) load(type, views[i].data, matrix, data);
    if (all[i].access != Access::Read) homes[i] = data;
  }
  body();
  for (size_t i = 0; i < all.size(); ++i)
    if (homes[i]) store(type, homes[i], all[i], views[i].data);
}

}  // namespace belay
