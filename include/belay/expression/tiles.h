#pragma once

// How the schedulers of expression graphs see their tensors, and move them through UB a tile at a time.

#include <cstdint>

namespace belay {

struct Call;
struct Region;
enum class Op : uint8_t;
enum class ElementType : uint8_t;

constexpr unsigned kMaxGraphInputs = 12;
constexpr unsigned kMaxGraphAxes = 8;
constexpr unsigned kMaxGraphScalars = 8;
constexpr uint32_t kCopyAxes = 5;  // What one copy can walk.
// The most UB that a graph takes, and that one of over 64 nodes may. The rest is left to its nodes, as
// temporary space or SIMT's cache.
constexpr uint32_t kGraphBytes = 64 << 10, kLongGraphBytes = 176 << 10;

// Axes from the innermost out, with each input's stride along them in elements. It may have none.
struct GraphAxes {
  struct Axis {
    int64_t length;
    int64_t strides[kMaxGraphInputs];
  };

  uint32_t rank;
  Axis axes[kMaxGraphAxes];

  int64_t count() const {
    int64_t product = 1;
    for (uint32_t axis = 0; axis < rank; ++axis) product *= axes[axis].length;
    return product;
  }
};

// Consecutive elements that form a box: whole inner axes, and a piece of the next.
struct Tile {
  const GraphAxes* space;
  int64_t first;
  uint32_t count;
  uint32_t rank;
  uint32_t lengths[kMaxGraphAxes];
};

// The largest tile of at most `room` elements and `max_rank` axes from `first` on. `first` is zero, or the
// end of an earlier such tile.
Tile tile_at(const GraphAxes& space, int64_t first, uint32_t room, uint32_t max_rank);

// Of the tile's first element in an input, in elements.
int64_t offset_of(const Tile& tile, unsigned input);

// Where the calling core's share of the tiles begins and ends.
struct Share {
  int64_t first, end;
};
Share share_of(const GraphAxes& space, uint32_t room, uint32_t max_rank, int64_t core, int64_t cores);

// Copies an input's elements to UB as a dense matrix: a row of `columns` for each element of `rows`, if
// given.
void load_tile(const Call& call, const Region& destination, const Region& source, unsigned input,
               unsigned element_bytes, const Tile& columns, const Tile* rows);

// Combines the rows of a dense matrix, which is lost, into `total`, or into what that holds already.
void fold_rows(const Call& call, Op op, ElementType type, const Region& total, const Region& matrix,
               uint32_t rows, uint32_t columns, bool accumulates);

}  // namespace belay
