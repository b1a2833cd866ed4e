// Loading L1, and copying from it to UB and to the small tables beside the cube.

#include <cstring>

#include "belay/numerics/loops.h"
#include "belay/support/arithmetic.h"
#include "instructions/copy/route.h"
#include "instructions/cube/operands.h"

namespace belay {
namespace {

constexpr int64_t kMaxStripRows = 16384, kNarrowColumns = 4;

bool require_valid(const Call& call, const MatricesToStrips& matrices) {
  if (!require_range(call, matrices.is_column_major ? "dnNum" : "ndNum", matrices.count, 0, 4095) ||
      !require_range(call, "nValue", matrices.rows, 0, kMaxStripRows))
    return false;
  if (matrices.is_narrow) return require_range(call, "dValue", matrices.columns, 0, kNarrowColumns);
  return require_range(call, "dstNzC0Stride", matrices.dst_strip_step, 0, kMaxStripRows) &&
         require_range(call, "dstNzNStride", matrices.dst_row_step, matrices.rows > 1, kMaxStripRows);
}

}  // namespace

void copy_to_strips(const Call& call, const Region& dst, const Region& src, ElementType type,
                    const MatricesToStrips& matrices) {
  if (matrices.count == 0 || matrices.rows == 0 || matrices.columns == 0) return;
  const auto pipe = pipe_between(call, dst, src);
  if (!pipe || !require_valid(call, matrices)) return;
  // The parameters count bytes for types that are narrower.
  if (bits_of(type) < 8) type = ElementType::U8;

  const int64_t width = matrices.is_narrow ? kNarrowColumns : fractal_columns(type), bytes = bytes_of(type);
  const int64_t padded_columns = round_up(matrices.columns, width);
  const int64_t padded_rows =
      matrices.is_narrow ? round_up(matrices.rows, fractal_columns(type) / width) : matrices.rows;
  const MatrixLayout to = matrices.is_narrow
                              ? MatrixLayout::row_major(width)
                              : MatrixLayout{Axis::linear(matrices.dst_row_step * width),
                                             Axis::blocked(width, 1, matrices.dst_strip_step * width)};
  const MatrixLayout lines = MatrixLayout::row_major(matrices.src_line_step);
  const MatrixLayout from = matrices.is_column_major ? lines.transposed() : lines;
  const int64_t dst_step = matrices.dst_matrix_step * bytes, src_step = matrices.src_matrix_step * bytes;

  issue(call, *pipe, 0,
        {writes("dst", landing_of(call, dst, src),
                footprint_of(type, to, padded_rows, padded_columns).repeated(matrices.count, dst_step)),
         reads("src", src,
               footprint_of(type, from, matrices.rows, matrices.columns).repeated(matrices.count, src_step))},
        [=](Operands operands) {
          for (int64_t i = 0; i < matrices.count; ++i) {
            const Matrix target{operands[0].data() + i * dst_step, type, to};
            copy_matrix(target, {operands[1].data() + i * src_step, type, from}, matrices.rows,
                        matrices.columns);
            zero_columns(target, matrices.rows, matrices.columns, padded_columns);
            zero_columns(target.from(matrices.rows, 0), padded_rows - matrices.rows, 0, width);
          }
        });
}

// The card stores the bursts in a workspace, which the matrix's steps describe, and loads L1 from there.
void copy_bursts_to_strips(const Call& call, const Region& dst, const Region& src, ElementType type,
                           const Bursts& bursts, MatricesToStrips matrix) {
  if (bursts.count == 0 || bursts.length == 0 || !require_space(call, "src", src, Space::UB) ||
      !require_space(call, "dst", dst, Space::L1) || !require_range(call, "ndNum", matrix.count, 1, 1))
    return;
  const int64_t size = bytes_of(type), stored_pitch = bursts.length + bursts.dst_gap;
  const int64_t pitch = round_up(bursts.length, kBlockBytes) + bursts.src_gap * kBlockBytes;
  if (bursts.count > 1 && pitch != stored_pitch) {
    if (matrix.src_line_step * size != stored_pitch)
      return report(call, Rule::Unsupported, Severity::Error,
                    "Belay needs srcDValue to span blockLen and dstStride, so that each burst is a row");
    matrix.src_line_step = pitch / size;
  }
  copy_to_strips(call, dst, src, type, matrix);
}

void copy_to_vector_core(const Call& call, const Region& dst, const Region& src, const Bursts& bursts,
                         uint32_t sub_block) {
  if (!is_on_cube(call) || !require_space(call, "dst", dst, Space::UB) ||
      !require_space(call, "src", src, Space::L1) ||
      !require_range(call, "blockCount", bursts.count, 0, 4095) || bursts.count == 0 || bursts.length == 0)
    return;
  const auto bytes = [&](int64_t gap) {
    return Footprint::dense(bursts.length * kBlockBytes)
        .repeated(bursts.count, (bursts.length + gap) * kBlockBytes);
  };
  if (const auto landing = in_vector_core(call, dst, sub_block))
    issue_copy(call, Pipe::MTE1, writes("dst", *landing, bytes(bursts.dst_gap)),
               reads("src", src, bytes(bursts.src_gap)));
}

void fill_cube_input(const Call& call, const Region& dst, ElementType type, uint64_t value, int64_t repeats,
                     int64_t units, int64_t gap) {
  if (!is_on_cube(call) || repeats == 0 || units == 0) return;
  const bool is_l0 = dst.space == Space::L0A || dst.space == Space::L0B;
  const bool may_fill_l0 = call.core->chip().arch == Arch::Dav2201;
  if (!((is_l0 && may_fill_l0) || require_space(call, "dst", dst, Space::L1)) ||
      !require_range(call, "repeatTimes", repeats, 0, INT16_MAX) ||
      !require_range(call, "blockNum", units, 0, INT16_MAX) ||
      !require_range(call, "dstGap", gap, 0, INT16_MAX))
    return;
  const int64_t unit = alignment_in(dst.space);
  const Footprint bytes = Footprint::dense(units * unit).repeated(repeats, (units + gap) * unit);
  issue(call, is_l0 ? Pipe::MTE1 : Pipe::MTE2, 0, {cube_operand(call, "dst", Access::Write, dst, bytes)},
        [=](Operands operands) {
          operands[0].footprint.for_each_range([&](int64_t offset, uint64_t size, uint64_t) {
            fill(type, size * 8 / bits_of(type), operands[0].data() + offset, &value);
          });
        });
}

namespace {

// Lengths and steps are in bytes, and the length is the source's.
void copy_to_table(const Call& call, const TypedRegion& dst, const TypedRegion& src, int64_t count,
                   int64_t length, int64_t dst_gap, int64_t src_gap) {
  if (!is_on_cube(call) || count == 0 || length == 0 || !require_space(call, "src", src.region, Space::L1))
    return;
  const int64_t elements = length / bytes_of(src.type), dst_length = bytes_of(dst.type, elements);
  const int64_t dst_step = dst_length + dst_gap, src_step = length + src_gap;
  const Loop convert = convert_loop(dst.type, src.type);
  issue(call, dst.region.space == Space::BiasTable ? Pipe::MTE1 : Pipe::FIX, count * elements,
        {cube_operand(call, "dst", Access::Write, dst.region,
                      Footprint::dense(dst_length).repeated(count, dst_step)),
         reads("src", src.region, Footprint::dense(length).repeated(count, src_step))},
        [=](Operands operands) {
          for (int64_t i = 0; i < count; ++i)
            convert(elements, operands[0].data() + i * dst_step, operands[1].data() + i * src_step);
        });
}

}  // namespace

void load_table(const Call& call, const Region& dst, ElementType dst_type, const Region& src,
                ElementType src_type, const Bursts& bursts) {
  if (dst.space != Space::FixpipeBuffer && !require_space(call, "dst", dst, Space::BiasTable)) return;
  if (!require_range(call, "blockCount", bursts.count, 0, 4095)) return;
  const int64_t unit = alignment_in(dst.space) / (call.core->chip().arch == Arch::Dav3510 ? 2 : 1);
  copy_to_table(call, {dst, dst_type}, {src, src_type}, bursts.count, bursts.length * unit,
                bursts.dst_gap * unit, bursts.src_gap * kBlockBytes);
}

void load_table(const Call& call, const Region& dst, const Region& src, uint64_t bytes) {
  copy_to_table(call, {dst, ElementType::U8}, {src, ElementType::U8}, 1, bytes / kBlockBytes * kBlockBytes, 0,
                0);
}

}  // namespace belay
