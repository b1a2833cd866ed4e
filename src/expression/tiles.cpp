#include "belay/expression/tiles.h"

#include <algorithm>
#include <cstring>

#include "belay/instructions/copy.h"
#include "belay/numerics/loops.h"
#include "device/issue.h"
#include "expression/reduce.h"

namespace belay {
namespace {

// Tiles take the axes below `axis` whole, which hold `inner` elements, and `step` of that one.
struct Split {
  uint32_t axis = 0;
  int64_t inner = 1, length = 1, step = 1;

  Split(const GraphAxes& space, uint32_t room, uint32_t max_rank) {
    if (space.rank == 0) return;
    while (axis + 1 < std::min(space.rank, max_rank) && inner * space.axes[axis].length <= room)
      inner *= space.axes[axis++].length;
    length = space.axes[axis].length;
    step = std::min(length, room / inner);
  }
};

// Appends the tile's axes to a copy.
void describe(const Tile& tile, unsigned input, uint64_t dense_stride, CopyDimension*& next) {
  for (uint32_t i = 0; i < tile.rank; dense_stride *= tile.lengths[i++]) {
    if (tile.lengths[i] != 1)
      *next++ = {tile.lengths[i], static_cast<uint64_t>(tile.space->axes[i].strides[input]), dense_stride};
  }
}

}  // namespace

int64_t offset_of(const Tile& tile, unsigned input) {
  int64_t offset = 0, rest = tile.first;
  for (const GraphAxes::Axis& axis : std::span(tile.space->axes, tile.space->rank)) {
    offset += rest % axis.length * axis.strides[input];
    rest /= axis.length;
  }
  return offset;
}

Tile tile_at(const GraphAxes& space, int64_t first, uint32_t room, uint32_t max_rank) {
  const Split split(space, room, max_rank);
  Tile tile{&space, first, 0, split.axis + 1};
  for (uint32_t axis = 0; axis < split.axis; ++axis) tile.lengths[axis] = space.axes[axis].length;
  tile.lengths[split.axis] = std::min(split.step, split.length - first / split.inner % split.length);
  tile.count = split.inner * tile.lengths[split.axis];
  return tile;
}

Share share_of(const GraphAxes& space, uint32_t room, uint32_t max_rank, int64_t core, int64_t cores) {
  if (space.count() == 0) return {};
  const Split split(space, room, max_rank);
  const int64_t pieces = (split.length + split.step - 1) / split.step;
  const int64_t tiles = space.count() / (split.inner * split.length) * pieces;
  const auto start_of = [&](int64_t tile) {
    return (tile / pieces * split.length + tile % pieces * split.step) * split.inner;
  };
  return {start_of(tiles * core / cores), start_of(tiles * (core + 1) / cores)};
}

void load_tile(const Call& call, const Region& destination, const Region& source, unsigned input,
               unsigned element_bytes, const Tile& columns, const Tile* rows) {
  CopyDimension dimensions[2 * kMaxGraphAxes];
  CopyDimension* end = dimensions;
  describe(columns, input, 1, end);
  if (rows != nullptr) describe(*rows, input, columns.count, end);
  const int64_t offset = offset_of(columns, input) + (rows ? offset_of(*rows, input) : 0);
  const Region start = source.offset_by(offset * element_bytes);
  if (std::all_of(dimensions, end,
                  [](const CopyDimension& one) { return one.src_stride == one.dst_stride; })) {
    const Footprint bytes =
        Footprint::dense(uint64_t{columns.count} * (rows ? rows->count : 1) * element_bytes);
    issue_copy(call, Pipe::MTE2, writes("dst", destination, bytes), reads("src", start, bytes));
  } else {
    const uint64_t no_padding = 0;
    copy_dimensions(call, destination, start, element_bytes, dimensions, end - dimensions, &no_padding);
  }
}

void fold_rows(const Call& call, Op op, ElementType type, const Region& total, const Region& matrix,
               uint32_t rows, uint32_t columns, bool accumulates) {
  const Loop loop = arithmetic_loop(op, type);
  if (!require(call, static_cast<bool>(loop), "{} cannot be reduced", name_of(type))) return;
  const uint64_t row_bytes = bytes_of(type, columns);
  issue(call, Pipe::V, 0,
        {operand("dst", accumulates ? Access::Update : Access::Write, total, Footprint::dense(row_bytes)),
         operand("src", Access::Update, matrix, Footprint::dense(rows * row_bytes))},
        [=](Operands operands) {
          std::byte *result = operands[0].data(), *first = operands[1].data();
          fold_halves(loop, first, rows, columns);
          if (accumulates) {
            loop(columns, result, result, first);
          } else {
            std::memcpy(result, first, row_bytes);
          }
        });
}

}  // namespace belay
