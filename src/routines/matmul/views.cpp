#include "routines/matmul/views.h"

#include "belay/support/arithmetic.h"

namespace belay {
namespace {

struct Shape {
  int64_t rows, columns;

  Shape transposed() const { return {columns, rows}; }
};

bool is_flipped(const MatmulOperand& factor) {
  return factor.is_transposed != (factor.format == MatrixFormat::Columns);
}

bool is_in_strips(const MatmulOperand& factor) {
  return factor.format == MatrixFormat::Strips ||
         (factor.region.space == Space::L1 && factor.format != MatrixFormat::Vector);
}

// The shape of a factor in memory, with its padding. `shape` is as the product sees it.
Shape stored_shape(const MatmulOperand& factor, Shape shape) {
  if (is_flipped(factor)) shape = shape.transposed();
  if (is_in_strips(factor)) shape.rows = round_up(shape.rows, kFractalRows);
  if (is_in_strips(factor) || factor.region.space != Space::Global)
    shape.columns = round_up(shape.columns, fractal_columns(factor.type));
  return shape;
}

MatrixView view_of_stored(const MatmulOperand& factor, Shape stored) {
  const int64_t width = fractal_columns(factor.type);
  const MatrixLayout layout = is_in_strips(factor) ? MatrixLayout::strips(width, stored.rows * width)
                                                   : MatrixLayout::row_major(stored.columns);
  return {factor.region, factor.type, is_flipped(factor) ? layout.transposed() : layout};
}

// Local memory holds only this core's share, unless a 950 was told otherwise.
MatrixView view_of_factor(const MatmulState& state, const MatmulOperand& factor, Arch arch, Shape whole,
                          Shape single) {
  const Space space = factor.region.space;
  const bool is_whole =
      space == Space::Global || (space == Space::L1 && arch == Arch::Dav3510 && state.has_own_shape);
  return view_of_stored(factor, stored_shape(factor, is_whole ? whole : single));
}

// One row of scales for each of `lines` rows of a or columns of b. Scales always come in pairs along k.
MatrixView view_of_scales(const MatmulOperand& scales, bool is_by_line, Shape whole, Shape single) {
  const bool is_global = scales.region.space == Space::Global;
  const auto [lines, k] = is_global ? whole : single;
  const int64_t count = round_up(ceil_div(k, kElementsPerScale), 2), unit = is_global ? 1 : kBlockBytes;
  const MatrixLayout layout = is_in_strips(scales) ? scale_layout(count)
                              : is_by_line         ? MatrixLayout::row_major(round_up(count, unit))
                                                   : MatrixLayout::strips(2, round_up(2 * lines, unit));
  return {scales.region, ElementType::F8E8M0, layout};
}

MatrixView view_of_result(const MatmulState& state, const Region& region, Shape shape) {
  const ElementType type = state.c.type;
  const int64_t block = fractal_columns(type);
  switch (state.c.format) {
    case MatrixFormat::Strips: {
      const int64_t width = state.options.splits_strips ? block : std::max<int64_t>(block, kSumColumns);
      return {region, type, MatrixLayout::strips(width, shape.rows * width)};
    }
    case MatrixFormat::Columns:
      return {region, type, MatrixLayout::row_major(shape.rows).transposed()};
    case MatrixFormat::AlignedRows:
      return {region, type, MatrixLayout::row_major(round_up(shape.columns, block))};
    default:
      return {region, type, MatrixLayout::row_major(shape.columns)};
  }
}

// The sizes of a tensor of attention heads: batch, sequence, heads (times groups), and head size.
struct Heads {
  BatchLayout layout;
  int64_t b, s, n, d;

  bool are_interleaved() const { return layout == BatchLayout::BSNGD || layout == BatchLayout::SBNGD; }
  int64_t row_step() const { return (layout == BatchLayout::SBNGD ? b : 1) * n * d; }
  int64_t start_of(int64_t index) const {
    return layout == BatchLayout::BSNGD && n > 0 ? index / n * s * n * d + index % n * d : index * d;
  }
};

MatrixView batch_view_of_factor(const MatmulOperand& factor, const Heads& heads, Shape single, int64_t index,
                                int64_t step) {
  const Shape stored = stored_shape(factor, single);
  const bool interleaved = heads.are_interleaved() && factor.region.space == Space::Global;
  const int64_t start = step          ? index * step
                        : interleaved ? heads.start_of(index)
                                      : index * stored.rows * stored.columns;
  return view_of_stored(factor, interleaved ? Shape{stored.rows, heads.row_step()} : stored).offset_by(start);
}

}  // namespace

MatrixView view_of_a(const MatmulState& state, Arch arch) {
  const CubeTiling& t = state.tiling;
  return view_of_factor(state, state.a, arch, {t.M, t.Ka}, {t.singleCoreM, t.singleCoreK});
}

MatrixView view_of_b(const MatmulState& state, Arch arch) {
  const CubeTiling& t = state.tiling;
  const int64_t thinning = state.sparse_indices.data ? 2 : 1;
  return view_of_factor(state, state.b, arch, {t.Kb / thinning, t.N},
                        {t.singleCoreK / thinning, t.singleCoreN});
}

MatrixView view_of_a_scales(const MatmulState& state) {
  const CubeTiling& t = state.tiling;
  return view_of_scales(state.a_scales, !state.a_scales.is_transposed, {t.M, t.Ka},
                        {t.singleCoreM, t.singleCoreK});
}

MatrixView view_of_b_scales(const MatmulState& state) {
  const CubeTiling& t = state.tiling;
  return view_of_scales(state.b_scales, state.b_scales.is_transposed, {t.N, t.Kb},
                        {t.singleCoreN, t.singleCoreK})
      .transposed();
}

MatrixView view_of_loaded(const MatmulOperand& factor, const Region& l1, int64_t rows, int64_t columns) {
  MatmulOperand loaded = factor;
  loaded.region = l1;
  return view_of_stored(loaded, stored_shape(loaded, {rows, columns}));
}

MatrixView view_of_c(const MatmulState& state, const Region& region) {
  const CubeTiling& t = state.tiling;
  Shape shape = region.space == Space::Global ? Shape{t.M, t.N} : Shape{t.singleCoreM, t.singleCoreN};
  if (state.c_columns > 0) shape.columns = state.c_columns;
  if (state.c.format == MatrixFormat::Strips) shape.rows = round_up(shape.rows, kFractalRows);
  return view_of_result(state, region, shape);
}

MatrixView view_of_block(const MatmulState& state, const Region& region, int64_t rows, int64_t columns) {
  return view_of_result(state, region, {rows, columns});
}

MatrixView batch_view_of_a(const MatmulState& state, int64_t index, int64_t step) {
  const CubeTiling& t = state.tiling;
  const Heads heads{state.a.batch_layout, t.ALayoutInfoB, t.ALayoutInfoS, t.ALayoutInfoN * t.ALayoutInfoG,
                    t.ALayoutInfoD};
  return batch_view_of_factor(state.a, heads, {t.singleCoreM, t.singleCoreK}, index, step);
}

MatrixView batch_view_of_b(const MatmulState& state, int64_t index, int64_t step) {
  const CubeTiling& t = state.tiling;
  const Heads heads{state.b.batch_layout, t.BLayoutInfoB, t.BLayoutInfoS, t.BLayoutInfoN * t.BLayoutInfoG,
                    t.BLayoutInfoD};
  return batch_view_of_factor(state.b, heads, {t.singleCoreK, t.singleCoreN}, index, step);
}

MatrixView batch_view_of_c(const MatmulState& state, const Region& region, int64_t index) {
  const CubeTiling& t = state.tiling;
  const Heads heads{state.c.batch_layout, t.CLayoutInfoB, t.CLayoutInfoS1, t.CLayoutInfoN * t.CLayoutInfoG,
                    t.CLayoutInfoS2};
  if (heads.are_interleaved() && region.space == Space::Global)
    return view_of_result(state, region, {t.singleCoreM, heads.row_step()}).offset_by(heads.start_of(index));
  const bool is_striped = state.c.format == MatrixFormat::Strips;
  const int64_t rows = is_striped ? round_up(t.singleCoreM, kFractalRows) : t.singleCoreM;
  const MatrixView view = view_of_result(state, region, {rows, t.singleCoreN});
  const int64_t strip = view.layout.columns.block();
  const int64_t size = is_striped
                           ? rows * round_up(t.singleCoreN, std::min<int64_t>(strip, view.layout.rows.step))
                           : std::max(view.layout(rows, 0), view.layout(0, t.singleCoreN));
  return view.offset_by(index * size);
}

}  // namespace belay
