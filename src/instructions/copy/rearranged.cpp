// Copies that change the order of the data: N-dimensional DMA, slices and NZ to ND.

#include "instructions/copy/rearranged.h"

#include <algorithm>

#include "belay/instructions/copy.h"
#include "instructions/copy/route.h"

namespace belay {
namespace {

using Axis = Rearrangement::Axis;

Footprint touched_by(const Rearrangement& layout, int64_t Axis::* stride) {
  // A copy of this side onto itself sorts and merges its axes.
  Rearrangement side(layout.unit());
  for (const Axis& axis : layout.axes())
    if (axis.*stride != 0) side.along(axis.count, axis.*stride, axis.*stride);

  Footprint footprint = Footprint::dense(side.unit());
  std::span<const Axis> axes = side.axes();
  // Axes that a footprint has no room for are covered whole, gaps included.
  for (; axes.size() > Footprint::kMaxLoops; axes = axes.subspan(1))
    footprint = Footprint::dense(footprint.run + (axes[0].count - 1) * axes[0].to);
  for (const Axis& axis : axes) footprint.repeated(axis.count, axis.to);
  return footprint;
}

constexpr int64_t kMaxDimensionSize = (1 << 20) - 1;

uint64_t padded_size(const CopyDimension& dimension) {
  return dimension.left + dimension.size + dimension.right;
}

// Spreads the edges of the data outwards, a dimension at a time, so that corners get the corner elements.
void pad_with_nearest(std::byte* inside, int64_t element, std::span<const CopyDimension> dimensions) {
  for (const CopyDimension& padded : dimensions) {
    Rearrangement face(element);
    for (const CopyDimension& other : dimensions)
      if (&other != &padded)
        face.along(&other < &padded ? padded_size(other) : other.size, other.dst_stride * element,
                   other.dst_stride * element);
    const int64_t step = padded.dst_stride * element;
    std::byte* last = inside + (padded.size - 1) * step;
    Rearrangement(face).along(padded.left, step, 0).run(inside - padded.left * step, inside);
    Rearrangement(face).along(padded.right, step, 0).run(last + step, last);
    inside -= padded.left * step;
  }
}

struct SlicedSide {
  Region region;
  int64_t extent;  // Bytes in one step of the dimension to be added next.
  Footprint footprint;
};

bool add_slice(const Call& call, SlicedSide& side, const SliceRange& slice, int64_t piece) {
  const int64_t span = int64_t{slice.last} - slice.first + 1 + slice.gap, pitch = piece + slice.gap;
  if (!require(call, slice.first <= slice.last && slice.last <= slice.extent && pitch > 0,
               "a slice runs from {} to {} in a dimension of {}", slice.first, slice.last, slice.extent) ||
      !require(call, side.footprint.loop_count < Footprint::kMaxLoops, "slices more than {} dimensions",
               Footprint::kMaxLoops))
    return false;
  side.region = side.region.offset_by(slice.first * side.extent);
  side.footprint.repeated((span + pitch - 1) / pitch, pitch * side.extent);
  side.extent *= slice.extent;
  return true;
}

}  // namespace

Footprint destination_of(const Rearrangement& layout) { return touched_by(layout, &Axis::to); }
Footprint source_of(const Rearrangement& layout) { return touched_by(layout, &Axis::from); }

void issue_rearrangement(const Call& call, Pipe pipe, const Region& dst, const Region& src,
                         const Rearrangement& layout, unsigned src_alignment) {
  if (layout.unit() == 0) return;
  const Operand destination = writes("dst", dst, destination_of(layout));
  const Operand source = reads("src", src, source_of(layout), src_alignment);
  if (layout.axes().empty()) return issue_copy(call, pipe, destination, source);
  issue(call, pipe, 0, {destination, source},
        [layout](Operands operands) { layout.run(operands[0].data(), operands[1].data()); });
}

void copy_dimensions(const Call& call, const Region& dst, const Region& src, unsigned element_bytes,
                     const CopyDimension* dimensions, unsigned rank, const uint64_t* constant) {
  if (!pipe_between(call, dst, src) || !require_space(call, "dst", dst, Space::UB)) return;
  Rearrangement data(element_bytes), whole(element_bytes);
  int64_t inside = 0;
  bool is_padded = false;
  for (const CopyDimension& dimension : std::span(dimensions, rank)) {
    if (!require_range(call, "loopSize", dimension.size, 0, kMaxDimensionSize)) return;
    const int64_t step = dimension.dst_stride * element_bytes;
    data.along(dimension.size, step, dimension.src_stride * element_bytes);
    whole.along(padded_size(dimension), step, 0);
    inside += dimension.left * step;
    is_padded |= padded_size(dimension) != dimension.size;
  }
  if (!is_padded || data.unit() == 0) return issue_rearrangement(call, Pipe::MTE2, dst, src, data);

  issue(call, Pipe::MTE2, 0, {writes("dst", dst, destination_of(whole)), reads("src", src, source_of(data))},
        [=, shape = std::vector(dimensions, dimensions + rank),
         value = constant ? std::optional(*constant) : std::nullopt](Operands operands) {
          if (value) whole.run(operands[0].data(), reinterpret_cast<const std::byte*>(&*value));
          data.run(operands[0].data() + inside, operands[1].data());
          if (!value) pad_with_nearest(operands[0].data() + inside, element_bytes, shape);
        });
}

void copy_slices(const Call& call, const Region& dst, const Region& src, unsigned element_bytes,
                 const SliceRange* dst_slices, const SliceRange* src_slices, unsigned rank) {
  const auto pipe = pipe_between(call, dst, src);
  if (!pipe || !require_range(call, "dimValue", rank, 1, kMaxSliceRank) ||
      !require(call, dst_slices->burst == src_slices->burst, "burstLen is {} in dst and {} in src",
               dst_slices->burst, src_slices->burst))
    return;
  const Footprint burst = Footprint::dense(uint64_t{src_slices->burst} * kBlockBytes);
  SlicedSide to{dst, element_bytes, burst}, from{src, element_bytes, burst};
  for (unsigned i = 0; i < rank; ++i) {
    const int64_t piece = i == 0 ? burst.run / element_bytes : 1;
    if (!add_slice(call, to, dst_slices[i], piece) || !add_slice(call, from, src_slices[i], piece)) return;
  }
  if (require(call, to.footprint.length == from.footprint.length,
              "the slices of dst hold {} bytes and those of src {}", to.footprint.length,
              from.footprint.length))
    issue_transfer(call, *pipe, writes("dst", to.region, to.footprint),
                   reads("src", from.region, from.footprint));
}

void copy_strips_to_rows(const Call& call, const Region& dst, const Region& src, unsigned element_bytes,
                         const StripedMatrices& matrices) {
  constexpr int64_t kStripColumns = 16;
  const auto pipe = pipe_between(call, dst, src);
  if (!pipe || !require(call, matrices.columns % kStripColumns == 0,
                        "dValue is {}, and must be a multiple of 16", matrices.columns))
    return;
  const auto layout = [&](int64_t strip_stride, int64_t row_stride, int64_t matrix_stride) {
    return Footprint::dense(kStripColumns * element_bytes)
        .repeated(matrices.columns / kStripColumns, strip_stride * element_bytes)
        .repeated(matrices.rows, row_stride * element_bytes)
        .repeated(matrices.count, matrix_stride * element_bytes);
  };
  issue_transfer(
      call, *pipe,
      writes("dst", dst, layout(kStripColumns, matrices.dst_row_stride, matrices.dst_matrix_stride)),
      reads("src", src, layout(matrices.src_strip_stride, kStripColumns, matrices.src_matrix_stride)));
}

}  // namespace belay
