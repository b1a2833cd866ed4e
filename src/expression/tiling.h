#pragma once

#include "expression/layout.h"

namespace belay {

// Cuts a layout into tiles that a program sees as rows of dense elements.
//
// A row covers the axes below `split`, and a piece of that one. An operand that is neither dense nor constant
// along a row passes through a buffer, unless the program can step through it. Tiles that need buffers are
// small enough to stay in the nearest cache. Others only divide the work among threads, each of which joins
// its own.
struct Tiling {
  enum class Access : uint8_t {
    Dense,
    Scalar,  // The same all along a row.
    Strided,
    Buffered,
    Streamed,  // A dense output that goes past the caches, from a buffer.
  };

  static bool needs_buffer(Access access) { return access >= Access::Buffered; }

  Tiling(const Layout& layout, const Program& program);

  // Stints are counted through all shares.
  int64_t first_tile(int64_t stint) const;

  int64_t shares = 1;            // One for each thread.
  int64_t stints = 1;            // Of each share.
  int64_t count = 1;             // Of tiles.
  int64_t length = 1, rows = 1;  // Of a whole tile.
  int64_t widest_bytes;          // Of any operand's or loop's elements.
  int64_t buffer_count;          // For operands.
  bool is_strided = false;       // Whether operands are left as they are, for Program::run_strided.
  bool fetches_ahead = false;    // Whether copies to and from buffers do.
  size_t split = 0;
  size_t row_axis = 0;  // Zero if a tile has one row.
  Access access[Layout::kMaxOperands];
  struct Cut {
    int64_t extent, pieces;
  } cuts[Layout::kMaxAxes];

 private:
  void choose_row(const Layout& layout, int64_t room, int64_t long_row);
  bool choose_transposition(const Layout& layout);
  void choose_plain(const Layout& layout, const Program& program, bool is_uncached);

  int64_t head_start_ = 0;
};

}  // namespace belay
