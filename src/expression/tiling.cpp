#include "expression/tiling.h"

#include <algorithm>

#include "belay/support/arithmetic.h"
#include "numerics/streaming.h"
#include "support/settings.h"

namespace belay {
namespace {

using Access = Tiling::Access;

// What all buffers of a tile may take together, and the bounds for each.
constexpr int64_t kNearBytes = 24 << 10;
constexpr int64_t kSmallestTileBytes = 2 << 10;
constexpr int64_t kLargestTileBytes = 8 << 10;
// A tile costs more to start than a bare loop does.
constexpr int64_t kStreamedTileBytes = 4 * kStreamedPieceBytes;
// A transposed tile has at most these rows, and is longer if it has fewer. SIMD transposes squares of a side.
constexpr int64_t kTransposedRows = 64;
constexpr int64_t kTransposedRowBytes = 512;
constexpr int64_t kSquareSideBytes = 16;
constexpr int64_t kShortestStreamedRowBytes = 1 << 10;
// Rows that are a multiple of this have no ragged end for any SIMD target.
constexpr int64_t kRowMultiple = 64;
// Of all operands together, what repays a thread.
constexpr int64_t kBytesPerThread = 160 << 10;
// From here on the caches that are near a core hold little of the operands.
constexpr int64_t kFarBytes = 16 << 20;
// What the caller gets through while another thread sets out and reports back, in whole vectors.
constexpr int64_t kHeadStartBytes = 100 << 10;
// A stint is long enough to hide its start, and short enough that threads end together.
constexpr int64_t kStintBytes = 3 << 20, kMostStints = 32;
// So that stints come out nearly equal.
constexpr int64_t kTilesPerStint = 32;

Access access_of(const Layout& layout, size_t operand, size_t split) {
  bool is_dense = true, is_constant = true;
  int64_t step = layout.element_bytes[operand];
  for (const Layout::Axis& axis : std::span(layout.axes, split + 1)) {
    is_dense &= axis.steps[operand] == step;
    is_constant &= axis.steps[operand] == 0;
    step *= axis.length;
  }
  return is_dense ? Access::Dense : is_constant ? Access::Scalar : Access::Buffered;
}

// An axis past `split` along which an operand is dense although a row takes it in long strides.
size_t transposed_axis(const Layout& layout, size_t split) {
  for (size_t i = 1; i < layout.operands; ++i) {
    if (std::abs(layout.axes[0].steps[i]) < std::max(kSquareSideBytes, 4 * layout.element_bytes[i])) continue;
    for (size_t axis = split + 1; axis < layout.rank; ++axis)
      if (layout.axes[axis].steps[i] == layout.element_bytes[i]) return axis;
  }
  return 0;
}

// Whether the innermost rows can be joined by repeating a pattern, which is then made once for many tiles.
bool rows_only_repeat(const Layout& layout, int64_t widest_bytes) {
  if (layout.rank == 1) return true;
  const Layout::Axis &inner = layout.axes[0], &outer = layout.axes[1];
  for (size_t i = 0; i < layout.operands; ++i)
    if (outer.steps[i] != 0 && outer.steps[i] != inner.steps[i] * inner.length) return false;
  return inner.length * outer.length * widest_bytes >= 4 * kLargestTileBytes;
}

// Whether an operand has gaps along rows that are long enough to be run one by one.
bool is_sparse(const Layout& layout) {
  constexpr int64_t kShortestRow = 16;
  const Layout::Axis& inner = layout.axes[0];
  if (inner.length < kShortestRow) return false;
  for (size_t i = 0; i < layout.operands; ++i)
    if (inner.steps[i] != 0 && inner.steps[i] != layout.element_bytes[i]) return true;
  return false;
}

// An output that is an input too is in the cache by the time it is written.
bool can_stream(const Layout& layout, size_t output) {
  const Layout::Axis& inner = layout.axes[0];
  const bool has_long_runs = access_of(layout, output, layout.rank - 1) == Access::Dense ||
                             (access_of(layout, output, 0) == Access::Dense &&
                              inner.length * inner.steps[output] >= kShortestStreamedRowBytes);
  return has_long_runs && std::count(layout.data, layout.data + layout.operands, layout.data[output]) == 1;
}

// From this size a row is better run by itself than joined to the next through a buffer.
int64_t long_row_bytes(bool program_suits_short_rows, bool rows_only_repeat) {
  if (program_suits_short_rows) return rows_only_repeat ? 512 : 64;
  return rows_only_repeat ? 2048 : 256;
}

}  // namespace

Tiling::Tiling(const Layout& layout, const Program& program) : widest_bytes(program.widest_bytes()) {
  int64_t traffic = 0, bytes_each = 0;
  for (size_t i = 0; i < layout.operands; ++i) {
    widest_bytes = std::max(widest_bytes, layout.element_bytes[i]);
    traffic += layout.bytes(i);
    bytes_each += layout.bytes_each(i);
  }
  const int64_t work = layout.count * (bytes_each + (program.stage_count() + layout.rank - 2) * widest_bytes);
  shares = std::clamp<int64_t>(work / kBytesPerThread, 1, settings().threads);
  const bool is_far = traffic >= kFarBytes;
  if (shares > 1 && is_far) stints = std::clamp<int64_t>(work / shares / kStintBytes, 1, kMostStints);

  if (!choose_transposition(layout)) {
    fetches_ahead = is_far;
    choose_plain(layout, program, outgrows_cache(traffic));
  }
  if (row_axis != 0) cuts[row_axis].extent = rows = std::min(rows, layout.axes[row_axis].length);
  for (size_t axis = 0; axis < layout.rank; ++axis)
    count *= cuts[axis].pieces = ceil_div(layout.axes[axis].length, cuts[axis].extent);
  shares = std::min(shares, count);
  if (shares > 1 && !is_strided) head_start_ = count * kHeadStartBytes / work;
  buffer_count = std::count_if(access, access + layout.operands, needs_buffer);
}

int64_t Tiling::first_tile(int64_t stint) const {
  return stint == 0 ? 0 : head_start_ + (count - head_start_) * stint / (shares * stints);
}

// Joins axes until they make a long row, of at most `room` elements.
void Tiling::choose_row(const Layout& layout, int64_t room, int64_t long_row) {
  for (size_t axis = 0; axis < layout.rank; ++axis) cuts[axis].extent = 1;
  length = 1;
  for (split = 0; split + 1 < layout.rank; ++split) {
    const int64_t joined = length * layout.axes[split].length;
    if (joined >= long_row || joined > room / 2) break;
    cuts[split].extent = layout.axes[split].length;
    length = joined;
  }
  const int64_t fits = room / length, whole = layout.axes[split].length;
  length *= cuts[split].extent = fits >= whole         ? whole
                                 : fits > kRowMultiple ? fits - fits % kRowMultiple
                                                       : fits;
  for (size_t i = 0; i < layout.operands; ++i) {
    access[i] = access_of(layout, i, split);
    if (is_strided && access[i] == Access::Buffered) access[i] = Access::Strided;
  }
}

bool Tiling::choose_transposition(const Layout& layout) {
  const size_t axis = transposed_axis(layout, 0);
  if (axis == 0) return false;
  const int64_t row_bytes = std::max(kTransposedRowBytes, kLargestTileBytes / layout.axes[axis].length);
  choose_row(layout, row_bytes / widest_bytes, row_bytes / widest_bytes);
  row_axis = transposed_axis(layout, split);
  if (row_axis != 0) rows = kTransposedRows * kTransposedRowBytes / row_bytes;
  return row_axis != 0;
}

void Tiling::choose_plain(const Layout& layout, const Program& program, bool is_uncached) {
  // Buffers would fetch one operand at a time, where memory could serve all at once.
  is_strided = program.suits_strides() && is_sparse(layout);
  const int64_t long_row =
      is_strided
          ? 1
          : long_row_bytes(program.suits_short_rows(), rows_only_repeat(layout, widest_bytes)) / widest_bytes;
  choose_row(layout, kLargestTileBytes / widest_bytes, long_row);

  const int64_t buffers =
      std::count_if(access, access + layout.operands, needs_buffer) + program.buffer_count();
  int64_t room = std::max(
      kLargestTileBytes / widest_bytes,
      round_up(ceil_div(layout.count, shares > 1 ? shares * stints * kTilesPerStint : 1), kRowMultiple));
  if (buffers != 0)
    room = std::clamp(kNearBytes / buffers, kSmallestTileBytes, kLargestTileBytes) / widest_bytes;
  // Beside sparse inputs the output is too small a part of the traffic to gain.
  const bool is_streamed = is_uncached && !is_strided && can_stream(layout, 0);
  if (is_streamed) room = std::min(room, kStreamedTileBytes / widest_bytes);
  choose_row(layout, room, long_row);

  for (size_t output = 0; output < layout.outputs; ++output)
    if (is_streamed && access[output] == Access::Dense && can_stream(layout, output))
      access[output] = Access::Streamed;
  if (split + 1 == layout.rank || room < 2 * length) return;
  row_axis = split + 1;
  rows = room / length;
}

}  // namespace belay
