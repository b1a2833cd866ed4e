#include "belay/instructions/matrix_copies.h"

#include "belay/instructions/transfer_settings.h"
#include "belay/support/arithmetic.h"
#include "instructions/cube/operands.h"

namespace belay {
namespace {

constexpr int64_t kScalesInPair = 2, kScaleFractalElements = kFractalRows * kScalesInPair;

bool is_plain(const Matrices& side) { return side.rows.is_plain() && side.columns.is_plain(); }
// ND, NZ and ZZ, as against DN, ZN and NN.
bool runs_along_rows(const Matrices& side) { return side.columns.step() == 1; }
// NZ, as the cube needs it for the type.
bool is_in_strips(const Matrices& side) {
  return runs_along_rows(side) && side.columns.within.count == fractal_columns(side.type);
}

Matrices transposed(Matrices side) {
  std::swap(side.rows, side.columns);
  return side;
}

// A copy is the same when both sides are transposed, which halves the cases.
void turn_along_rows(Matrices& dst, Matrices& src) {
  if (runs_along_rows(dst)) return;
  dst = transposed(dst);
  src = transposed(src);
}

// Each two neighbours in a row become one element of `type`.
Matrices paired(Matrices side, ElementType type) {
  side.type = type;
  Series& run = side.columns.is_plain() ? side.columns.blocks : side.columns.within;
  run.count = ceil_div(run.count, 2);
  for (Series* series : {&side.rows.within, &side.rows.blocks, &side.columns.blocks, &side.batch}) {
    if (series != &run) series->step /= 2;
  }
  return side;
}

Region member_of(const Matrices& side, int64_t index) {
  return side.region.offset_by(bytes_of(side.type, index * side.batch.step));
}

int64_t common_batch(const Matrices& dst, const Matrices& src) {
  return std::min(dst.batch.count, src.batch.count);
}

bool require_layouts(const Call& call, bool are_supported, const Matrices& dst, const Matrices& src) {
  return require(call, are_supported, "cannot turn the layout of src into that of dst, for {} from {} to {}",
                 name_of(src.type), name_of(src.region.space), name_of(dst.region.space));
}

// The lines are the rows of a plain matrix, or the strips of one in fractals.
void copy_lines(const Call& call, const Matrices& dst, const Matrices& src) {
  const bool are_rows = is_plain(src);
  const auto lines_of = [&](const Matrices& side) {
    return are_rows ? side.rows.blocks : side.columns.blocks;
  };
  const int64_t length = are_rows ? src.columns.length() : src.rows.length() * src.columns.within.count;
  const auto bytes = [&](int64_t elements) { return static_cast<int64_t>(bytes_of(src.type, elements)); };
  const BurstPadding padding{.element_bytes = static_cast<uint8_t>(bytes(1)), .has_value = true};
  if (lines_of(src).count == 1) {
    return copy_pitched(call, dst.region, src.region, common_batch(dst, src), bytes(length),
                        bytes(dst.batch.step), bytes(src.batch.step), padding);
  }
  for (int64_t i = 0; i < common_batch(dst, src); ++i) {
    copy_pitched(call, member_of(dst, i), member_of(src, i), lines_of(src).count, bytes(length),
                 bytes(lines_of(dst).step), bytes(lines_of(src).step), padding);
  }
}

void copy_image(const Call& call, Matrices dst, Matrices src) {
  turn_along_rows(dst, src);
  // The card moves 4-bit types as bytes, and scales as pairs along k.
  if (bits_of(src.type) == 4 || (src.type == ElementType::F8E8M0 && !is_plain(dst))) {
    if (!require_layouts(call, runs_along_rows(src), dst, src)) return;
    const ElementType pair = bits_of(src.type) == 4 ? ElementType::U8 : ElementType::U16;
    dst = paired(dst, pair);
    src = paired(src, pair);
    turn_along_rows(dst, src);
  }
  if (is_plain(dst) == is_plain(src)) {
    const bool are_alike =
        runs_along_rows(dst) && runs_along_rows(src) && dst.columns.within.count == src.columns.within.count;
    if (require_layouts(call, are_alike, dst, src)) copy_lines(call, dst, src);
    return;
  }
  if (!require_layouts(call, is_in_strips(dst) && (runs_along_rows(src) || src.rows.step() == 1), dst, src))
    return;
  const int64_t width = dst.columns.within.count;
  copy_to_strips(call, dst.region, src.region, src.type,
                 {.count = common_batch(dst, src),
                  .rows = src.rows.length(),
                  .columns = src.columns.length(),
                  .src_matrix_step = src.batch.step,
                  .src_line_step = runs_along_rows(src) ? src.rows.step() : src.columns.step(),
                  .dst_strip_step = dst.columns.blocks.step / width,
                  .dst_row_step = dst.rows.step() / width,
                  .dst_matrix_step = dst.batch.step,
                  .is_column_major = !runs_along_rows(src)});
}

// A feature map as one matrix, whose rows are all its pixels.
bool join_lines(const Call& call, Matrices& map) {
  if (!require(call, map.images.count == 1, "takes one feature map, and N is {}", map.images.count) ||
      !require(call, map.batch.count == 1 || map.batch.step == map.rows.length() * map.rows.step(),
               "takes a feature map with no gaps between its lines"))
    return false;
  map.rows.blocks.count *= std::exchange(map.batch, {}).count;
  return true;
}

}  // namespace

void copy_matrices(const Call& call, const Matrices& dst, const Matrices& src) {
  if (!require(call, src.images.count == 1 || !is_plain(src), "converts one feature map, and N is {}",
               src.images.count))
    return;
  Matrices to = dst, from = src;
  for (int64_t i = 0; i < src.images.count; ++i) {
    to.region = dst.region.offset_by(bytes_of(dst.type, i * dst.images.step));
    from.region = src.region.offset_by(bytes_of(src.type, i * src.images.step));
    copy_image(call, to, from);
  }
}

void load_factors(const Call& call, const Matrices& dst, const Matrices& src) {
  // L0B holds the transpose of what L0A would.
  const bool is_right = dst.region.space == Space::L0B;
  const Matrices to = is_right ? transposed(dst) : dst;
  Matrices from = is_right ? transposed(src) : src;
  const bool transposes = !runs_along_rows(from);
  if (transposes) from = transposed(from);
  if (!require_layouts(call, is_in_strips(to) && is_in_strips(from), dst, src)) return;

  const int64_t rows = transposes ? to.columns.length() : std::min(to.rows.length(), from.rows.length());
  const int64_t columns =
      transposes ? to.rows.length() : std::min(to.columns.length(), from.columns.length());
  const int64_t fractal = fractal_elements(src.type);
  const FractalGrid grid{.rows = ceil_div(rows, kFractalRows),
                         .columns = ceil_div(columns, fractal_columns(src.type)),
                         .src_strip_step = from.columns.blocks.step / fractal,
                         .dst_strip_step = to.columns.blocks.step / fractal,
                         .transposes = transposes};
  for (int64_t i = 0; i < common_batch(dst, src); ++i)
    load_fractal_grid(call, member_of(dst, i), member_of(src, i), src.type, grid);
}

void load_factor_scales(const Call& call, const Matrices& dst, uint64_t offset, const Matrices& src) {
  const bool is_right = dst.region.space == Space::L0B;
  const Matrices to = is_right ? transposed(dst) : dst, from = is_right ? transposed(src) : src;
  const auto is_in_pairs = [](const Matrices& side) {
    return side.rows.within.count == kFractalRows && side.columns.within.count == kScalesInPair;
  };
  if (!require_layouts(call, is_in_pairs(to) && is_in_pairs(from), dst, src)) return;
  const FractalGrid grid{.rows = std::min(to.rows.blocks.count, from.rows.blocks.count),
                         .columns = std::min(to.columns.blocks.count, from.columns.blocks.count),
                         .src_strip_step = from.rows.blocks.step / kScaleFractalElements,
                         .dst_strip_step = to.rows.blocks.step / kScaleFractalElements};
  for (int64_t i = 0; i < common_batch(dst, src); ++i)
    load_scales(call, dst.region.space, offset + i * dst.batch.step, member_of(src, i), grid);
}

void load_table_rows(const Call& call, const Matrices& dst, const Matrices& src) {
  if (!require_layouts(call, is_plain(dst) && is_plain(src) && runs_along_rows(src), dst, src)) return;
  const int64_t unit = alignment_in(dst.region.space) / 2;
  const int64_t elements = std::min(dst.columns.length(), src.columns.length());
  const Bursts one_row{1, ceil_div<int64_t>(bytes_of(src.type, elements), unit), 0, 0};
  for (int64_t i = 0; i < common_batch(dst, src); ++i) {
    for (int64_t row = 0; row < std::min(dst.rows.length(), src.rows.length()); ++row) {
      load_table(call, member_of(dst, i).offset_by(bytes_of(dst.type, row * dst.rows.step())), dst.type,
                 member_of(src, i).offset_by(bytes_of(src.type, row * src.rows.step())), src.type, one_row);
    }
  }
}

void unfold_feature_map(const Call& call, const Matrices& dst, const Matrices& src, Image pads,
                        Unfolding how) {
  Matrices pixels = src;
  if (!require_layouts(call, src.is_feature_map && is_in_strips(src) && is_in_strips(dst), dst, src) ||
      !join_lines(call, pixels))
    return;
  pads.height = src.batch.count;
  pads.width = src.rows.length();
  how.channels = static_cast<int32_t>(src.columns.length());
  how.uses_strip_step = true;
  set_image(call, how.uses_second_image, pads);
  set_unfold_repeats(
      call, {.dst_strip_step = static_cast<uint16_t>(dst.columns.blocks.step / fractal_elements(dst.type))});
  unfold_image(call, dst.region, src.region, src.type, how);
}

void drain_matrices(const Call& call, const Matrices& dst, const Matrices& src, const Matrices* column_scales,
                    Drain how) {
  Matrices to = dst;
  const bool has_layouts = runs_along_rows(src) && src.columns.within.count == kSumColumns &&
                           (runs_along_rows(to) || (is_plain(to) && to.rows.step() == 1));
  if (!require_layouts(call, has_layouts, dst, src) || (to.is_feature_map && !join_lines(call, to))) return;

  how.m = std::min(to.rows.length(), src.rows.length());
  how.n = std::min(to.columns.length(), src.columns.length());
  how.src_strip_rows = src.columns.blocks.step / kSumColumns;
  if (is_plain(to)) how.layout = runs_along_rows(to) ? Drain::Layout::RowMajor : Drain::Layout::ColumnMajor;
  how.dst_step = how.layout == Drain::Layout::RowMajor ? to.rows.step() : to.columns.blocks.step;
  for (int64_t i = 0; i < common_batch(to, src); ++i) {
    const Region scales = column_scales ? member_of(*column_scales, i) : Region{};
    drain_sums(call, {member_of(to, i), to.type}, {member_of(src, i), src.type},
               column_scales ? &scales : nullptr, how);
  }
}

}  // namespace belay
