#include "belay/routines/reduce.h"

#include <cstring>
#include <numeric>

#include "belay/numerics/loops.h"
#include "numerics/rearrange.h"
#include "numerics/reduction.h"
#include "numerics/scratch.h"
#include "routines/demands.h"
#include "routines/staged.h"

namespace belay {
namespace {

thread_local Scratch partial;

// Folds the lower half of the rows onto the upper until one is left, so that narrow rows make long loops too.
void reduce_columns(Reduction reduction, ElementType type, uint64_t rows, uint64_t columns, std::byte* result,
                    View src) {
  constexpr Op kOps[] = {Op::Add, Op::Max, Op::Min, Op::Mul};
  const Loop combine = arithmetic_loop(kOps[int(reduction)], type);
  const uint64_t pitch = src.pitch_bytes, row_bytes = bytes_of(type, columns);
  std::byte* const folded = partial.get((rows + 1) / 2 * pitch + row_bytes);
  const std::byte* from = src.data;
  for (; rows > 1; rows = (rows + 1) / 2, from = folded) {
    const uint64_t pairs = rows / 2;
    combine(((pairs - 1) * pitch + row_bytes) / bytes_of(type), folded, from, from + (rows - pairs) * pitch);
    if (rows % 2) std::memmove(folded + pairs * pitch, from + pairs * pitch, row_bytes);
  }
  std::memmove(result, from, row_bytes);
}

void add_down(uint64_t rows, uint64_t columns, View result, View src) {
  const Loop add = arithmetic_loop(Op::Add, ElementType::F32);
  std::memmove(result.data, src.data, columns * sizeof(float));
  for (uint64_t i = 1; i < rows; ++i) add(columns, result.row(i), result.row(i - 1), src.row(i));
}

// Each sum waits for the one before it, so many rows are turned into columns and run side by side.
void add_across(int64_t rows, int64_t columns, View result, View src) {
  constexpr int64_t kSize = sizeof(float), kManyRows = 16;
  if (rows < kManyRows) {
    for (int64_t i = 0; i < rows; ++i) std::partial_sum(src.row(i), src.row(i) + columns, result.row(i));
    return;
  }
  const View turned{partial.get(rows * columns * kSize), uint64_t(rows * kSize)};
  Rearrangement(kSize)
      .along(rows, kSize, src.pitch_bytes)
      .along(columns, turned.pitch_bytes, kSize)
      .run(turned.data, src.data);
  add_down(columns, rows, turned, turned);
  Rearrangement(kSize)
      .along(rows, result.pitch_bytes, kSize)
      .along(columns, kSize, turned.pitch_bytes)
      .run(result.data, turned.data);
}

bool require_shape(const Call& call, const Rows& src) {
  return require(call, src.rows != 0 && src.columns != 0, "was given the empty shape [{}, {}]", src.rows,
                 src.columns) &&
         require(call, src.columns <= src.pitch, "has {} elements in rows that are {} apart", src.columns,
                 src.pitch);
}

}  // namespace

void reduce_matrix(const Call& call, Reduction reduction, Along along, bool averages, const Region& dst,
                   const Rows& src, const Region& scratch) {
  if (!is_vector_core(call) || !require_shape(call, src)) return;
  if (call.core->chip().arch == Arch::Dav2201)
    expect_whole_blocks(call, "the distance between rows", src.pitch, src.type);
  const ElementType type = is_float(src.type) ? ElementType::F32 : src.type;
  const uint32_t results = along == Along::Rows ? src.rows : src.columns;
  issue_routine(call, type,
                {temporary(scratch), output("dst", {Rows::Form::Plain, dst, src.type, results, 1, 1}),
                 input("src", src)},
                [=](View, View result, View values) {
                  if (along == Along::Rows) {
                    reduce_rows(reduction, type, src.rows, src.columns, values.pitch_bytes / bytes_of(type),
                                result.data, values.data);
                  } else {
                    reduce_columns(reduction, type, src.rows, src.columns, result.data, values);
                  }
                  const float count = along == Along::Rows ? src.columns : src.rows;
                  if (averages)
                    arithmetic_loop(Op::Div, type)(results, result.data, result.data, scalar(&count));
                });
}

void accumulate(const Call& call, Along along, const Rows& dst, const Rows& last_row, const Rows& src,
                const Region& scratch) {
  if (!is_vector_core(call) || !require_shape(call, src)) return;
  expect_whole_blocks(call, "inner", src.columns, src.type);
  issue_routine(call, ElementType::F32,
                {temporary(scratch), output("dst", dst), output("lastRow", last_row), input("src", src)},
                [=](View, View result, View last, View values) {
                  along == Along::Rows ? add_across(src.rows, src.columns, result, values)
                                       : add_down(src.rows, src.columns, result, values);
                  if (last) std::copy_n(result.row(src.rows - 1), src.columns, last.row());
                });
}

void sum_of_xor(const Call& call, const Rows& dst, const Rows& a, const Rows& b, const Region& scratch) {
  constexpr ElementType kType = ElementType::I64;
  if (!is_vector_core(call) || !require_shape(call, a)) return;
  issue_routine(call, kType,
                {temporary(scratch),
                 {"dst", Access::Write, dst, Rounding::NearestEven, Overflow::Saturate},
                 input("src0", a),
                 input("src1", b)},
                [count = a.columns](View, View sum, View x, View y) {
                  int64_t* differences = partial.get<int64_t>(count);
                  arithmetic_loop(Op::Xor, kType)(count, differences, x.data, y.data);
                  reduce_rows(Reduction::Sum, kType, 1, count, count, sum.data, differences);
                });
}

}  // namespace belay
