#include "belay/routines/quantize.h"

#include "belay/numerics/float_formats.h"
#include "belay/numerics/loops.h"
#include "routines/staged.h"

namespace belay {
namespace {

// result = op(source, factor), in as few and as long loops as the factor's shape allows.
void apply(Op op, const Rescaling& shape, View result, View source, const Factor& factor, View values) {
  const Loop loop = arithmetic_loop(op, shape.arithmetic);
  const uint64_t size = bytes_of(shape.arithmetic),
                 constant = encode_float(shape.arithmetic, factor.constant);
  uint64_t rows = shape.src.rows, columns = shape.src.columns;
  if (!values && result.pitch_bytes == columns * size && source.pitch_bytes == result.pitch_bytes)
    columns *= std::exchange(rows, 1);

  for (uint64_t row = 0; row < rows; ++row) {
    std::byte *to = result.row<std::byte>(row), *from = source.row<std::byte>(row);
    const std::byte* factors = values ? values.row<std::byte>(row / factor.rows_each)
                                      : reinterpret_cast<const std::byte*>(&constant);
    if (factor.columns_each == 1) {
      loop(columns, to, from, factors);
      continue;
    }
    for (uint64_t first = 0; first < columns; first += factor.columns_each, factors += size)
      loop(std::min<uint64_t>(factor.columns_each, columns - first), to + first * size, from + first * size,
           scalar(factors));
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
