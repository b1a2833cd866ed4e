#include "belay/routines/quantize.h"

#include "belay/numerics/float_formats.h"
#include "belay/numerics/loops.h"
#include "numerics/rearrange.h"
#include "numerics/scratch.h"
#include "routines/staged.h"

namespace belay {
namespace {

// Repeats each value for every column of its group.
View spread(const Factor& factor, View values, uint64_t size) {
  thread_local Scratch scratch;
  const uint64_t group_bytes = factor.columns_each * size, pitch = factor.values.columns * group_bytes;
  const View each{scratch.get(factor.values.rows * pitch), pitch};
  Rearrangement(size)
      .along(factor.columns_each, size, 0)
      .along(factor.values.columns, group_bytes, size)
      .along(factor.values.rows, pitch, values.pitch_bytes)
      .run(each.data, values.data);
  return each;
}

// result = op(source, factor), in as few and as long loops as the factor's shape allows.
void apply(Op op, const Rescaling& shape, View result, View source, const Factor& factor, View values) {
  const Loop loop = arithmetic_loop(op, shape.arithmetic);
  const uint64_t size = bytes_of(shape.arithmetic),
                 constant = encode_float(shape.arithmetic, factor.constant);
  uint64_t rows = shape.src.rows, columns = shape.src.columns;
  const bool varies_along_rows = values && factor.columns_each < columns;
  if (varies_along_rows && factor.columns_each > 1) values = spread(factor, values, size);
  const auto is_dense = [&](View view) { return view.pitch_bytes == columns * size; };
  if (is_dense(result) && is_dense(source) &&
      (!values || (varies_along_rows && factor.rows_each == 1 && is_dense(values))))
    columns *= std::exchange(rows, 1);

  for (uint64_t row = 0; row < rows; ++row) {
    const void* factors = values ? values.row<void>(row / factor.rows_each) : &constant;
    loop(columns, result.row(row), source.row(row), varies_along_rows ? Source(factors) : scalar(factors));
  }
}

}  // namespace

void rescale(const Call& call, const Rescaling& r) {
  if (r.src.rows == 0 || r.src.columns == 0 ||
      !require(call,
               r.scale.rows_each != 0 && r.scale.columns_each != 0 && r.offset.rows_each != 0 &&
                   r.offset.columns_each != 0,
               "has groups of no elements: check groupSize and the shapes of scale and offset"))
    return;
  // Narrow results saturate, as the card's casts do.
  const Overflow overflow = bits_of(r.dst.type) <= 8 ? Overflow::Saturate : Overflow::Natural;
  issue_routine(call, r.arithmetic,
                {temporary(r.scratch),
                 {"dst", Access::Write, r.dst, r.rounding, overflow},
                 input("src", r.src),
                 input("scale", r.scale.values),
                 input("offset", r.offset.values)},
                [r](View, View dst, View src, View scale, View offset) {
                  const bool has_offset = offset || r.offset.constant != 0;
                  if (has_offset && r.offset_first)
                    apply(Op::Add, r, dst, std::exchange(src, dst), r.offset, offset);
                  apply(Op::Mul, r, dst, src, r.scale, scale);
                  if (has_offset && !r.offset_first) apply(Op::Add, r, dst, dst, r.offset, offset);
                });
}

}  // namespace belay
