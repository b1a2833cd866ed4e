// Fixpipe: sums leave L0C for global memory, L1 or UB.

#include "belay/support/arithmetic.h"
#include "instructions/cube/operands.h"
#include "instructions/cube/unit_flags.h"

namespace belay {
namespace {

using Layout = Drain::Layout;
using Scale = Quantization::Scale;

bool suits(const Quantization& quantization, ElementType from, ElementType to) {
  if (quantization.scale == Scale::None && quantization.from == quantization.to) return from == to;
  return quantization.from == from && quantization.to == (to == ElementType::U8 ? ElementType::I8 : to);
}

bool require_valid(const Call& call, const TypedRegion& dst, const TypedRegion& src, const Drain& how) {
  const Space space = dst.region.space;
  const bool is_950 = call.core->chip().arch == Arch::Dav3510;
  return require_space(call, "src", src.region, Space::L0C) &&
         require(call, space == Space::Global || space == Space::L1 || (space == Space::UB && is_950),
                 "cannot copy from L0C to {} on this chip", name_of(space)) &&
         require_range(call, "nSize", how.n, 0, 4095) &&
         require_range(call, "mSize", how.m, 0,
                       how.layout == Layout::RowMajor && !is_950 ? 8192 : UINT16_MAX) &&
         require(call, suits(how.quantization, src.type, dst.type),
                 "quantPre is {}, which does not turn {} into {}", how.quantization.name, name_of(src.type),
                 name_of(dst.type)) &&
         require(call, how.layout != Layout::SplitStrips || dst.type == ElementType::F32,
                 "channel split is for float, not {}", name_of(dst.type));
}

int64_t strip_width(ElementType type, Layout layout) {
  return layout == Layout::SplitStrips ? fractal_columns(type) : std::max(kSumColumns, fractal_columns(type));
}

// The columns from `first` on of every matrix in the batch, and where they go.
struct Piece {
  Region dst;
  MatrixLayout layout;
  int64_t first_row, first_column, m, n;
};

void issue_piece(const Call& call, ElementType type, const TypedRegion& src, const Region* column_scales,
                 const Drain& how, const Piece& piece) {
  Core& core = *call.core;
  const AtomicMode mode = piece.dst.space == Space::Global ? atomic_mode(core) : AtomicMode{};
  const Sums whole{src.region.data, src.type, how.src_strip_rows};
  const MatrixLayout read{Axis::linear(how.src_row_step * kSumColumns), whole.layout().columns};
  const Region first = src.region.offset_by(4 * read(piece.first_row, piece.first_column));
  const int64_t dst_step = bytes_of(type, how.batch.dst_step), src_step = how.batch.src_step * kSumRowBytes;

  Operand operands[] = {
      operand("dst", mode.access(), piece.dst,
              footprint_of(type, piece.layout, piece.m, piece.n).repeated(how.batch.count, dst_step)),
      cube_operand(call, "src", Access::Read, first,
                   footprint_of(src.type, read, piece.m, piece.n).repeated(how.batch.count, src_step)),
      {}};
  if (column_scales)
    operands[2] = reads("cbufWorkspace", column_scales->offset_by(8 * piece.first_column),
                        Footprint::dense(8 * piece.n));

  const Requantization requantization{.relu = how.relu,
                                      .is_scaled = how.quantization.scale != Scale::None,
                                      .has_shift = core.chip().arch == Arch::Dav2201,
                                      .scale = how.scale,
                                      .rounding = how.quantization.rounding,
                                      .overflow = overflow_of_drain(how.quantization.scale != Scale::None)};
  issue(Instruction{call, Pipe::FIX, 0, operands, column_scales ? 3U : 2U}, [=](Operands ready) {
    Requantization scaled = requantization;
    // The card takes all the scales first, so the results may overwrite them.
    std::vector<uint64_t> scales;
    if (ready.size() > 2) {
      scales.assign(ready[2].data<uint64_t>(), ready[2].data<uint64_t>() + piece.n);
      scaled.column_scales = scales.data();
    }
    for (int64_t i = 0; i < how.batch.count; ++i) {
      const Matrix to{ready[0].data() + i * dst_step, type, piece.layout};
      const Sums sums{ready[1].data() + i * src_step, whole.type, whole.strip_rows};
      if (how.src_row_step == 1) {
        store_sums(mode, to, sums, piece.m, piece.n, scaled);
        continue;
      }
      for (int64_t row = 0; row < piece.m; ++row)
        store_sums(mode, to.from(row, 0), sums.from(row * how.src_row_step, 0), 1, piece.n, scaled);
    }
  });
}

// Lays out m by n results, which start at the given sums.
void issue_part(const Call& call, const TypedRegion& dst, const TypedRegion& src, const Region* column_scales,
                const Drain& how, int64_t row, int64_t column, int64_t m, int64_t n) {
  const auto issue_columns = [&](int64_t offset, const MatrixLayout& layout, int64_t first, int64_t count) {
    if (count == 0) return;
    issue_piece(call, dst.type, src, column_scales, how,
                {dst.region.offset_by(bytes_of(dst.type, offset)), layout, row, column + first, m, count});
  };
  const MatrixLayout lines = MatrixLayout::row_major(how.dst_step);
  if (how.layout == Layout::RowMajor) return issue_columns(0, lines, 0, n);
  if (how.layout == Layout::ColumnMajor) return issue_columns(0, lines.transposed(), 0, n);

  // Narrow types merge strips of sums, and one that is left over stays narrow.
  const int64_t width = strip_width(dst.type, how.layout),
                padded = round_up(n, std::min<int64_t>(width, kSumColumns));
  const int64_t merged = padded / width * width;
  issue_columns(0, MatrixLayout::strips(width, how.dst_step), 0, merged);
  issue_columns(merged / width * how.dst_step, MatrixLayout::row_major(padded - merged), merged,
                padded - merged);
}

void drain_to_vector_cores(const Call& call, const TypedRegion& dst, const TypedRegion& src,
                           const Region* column_scales, const Drain& how) {
  const bool halves_rows = how.target == Drain::Target::HalfTheRowsEach;
  const bool halves_columns = how.target == Drain::Target::HalfTheColumnsEach;
  if (!require(call, !halves_rows || how.m % 2 == 0, "mSize is {}, and must be even to be shared", how.m) ||
      !require(call, !halves_columns || how.n % 32 == 0,
               "nSize is {}, and must be a multiple of 32 to be shared", how.n))
    return;
  const int64_t m = halves_rows ? how.m / 2 : how.m, n = halves_columns ? how.n / 2 : how.n;
  for (uint32_t i = 0; i < 2; ++i) {
    if (!halves_rows && !halves_columns && i != (how.target == Drain::Target::Second)) continue;
    const auto landing = in_vector_core(call, dst.region, i);
    if (!landing) return;
    issue_part(call, {*landing, dst.type}, src, column_scales, how, halves_rows ? i * m : 0,
               halves_columns ? i * n : 0, m, n);
  }
}

}  // namespace

DrainRegisters& drain_registers(const Call& call) { return call.core->state<DrainRegisters>(); }

void drain_sums(const Call& call, const TypedRegion& dst, const TypedRegion& sums,
                const Region* column_scales, const Drain& how) {
  if (!is_on_cube(call) || how.m == 0 || how.n == 0 || how.batch.count == 0) return;
  const TypedRegion src{region_of_sums(call, "src", sums.region), sums.type};
  if (!require_valid(call, dst, src, how)) return;
  Region registered;
  if (how.quantization.scale != Scale::PerColumn) {
    column_scales = nullptr;
  } else if (!column_scales) {
    registered = local_region(call, Space::FixpipeBuffer, drain_registers(call).column_scales);
    column_scales = &registered;
  }

  const int64_t first_row = (src.region.data - call.core->memory(Space::L0C).begin) / kSumRowBytes;
  for (int64_t i = 0; i < how.batch.count; ++i) {
    const UnitFlags::Span span{first_row + i * how.batch.src_step, how.m, ceil_div(how.n, kSumColumns),
                               how.src_strip_rows};
    if (!call.core->state<UnitFlags>().before_drain(call, how.unit_flag, span)) return;
  }
  if (dst.region.space == Space::UB) return drain_to_vector_cores(call, dst, src, column_scales, how);
  issue_part(call, dst, src, column_scales, how, 0, 0, how.m, how.n);
}

}  // namespace belay
