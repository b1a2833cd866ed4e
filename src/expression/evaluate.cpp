#include "expression/evaluate.h"

#include <algorithm>
#include <vector>

#include "belay/support/arithmetic.h"
#include "belay/support/thread_pool.h"
#include "expression/dense_copy.h"
#include "expression/tiling.h"
#include "numerics/scratch.h"
#include "numerics/streaming.h"
#include "support/work_shares.h"

namespace belay {
namespace {

using Access = Tiling::Access;

// One thread's way through some of the tiles.
class Walk {
 public:
  Walk(const Program& program, const Layout& layout, const Tiling& tiling)
      : program_(program), layout_(layout), tiling_(tiling) {
    const int64_t pitch = round_up(tiling.length * tiling.widest_bytes, int64_t{kMaxStepBytes});
    const int64_t bytes = tiling.rows * pitch;
    thread_local Scratch scratch;
    std::byte* memory = scratch.get(bytes * (program.buffer_count() + tiling.buffer_count));
    for (size_t i = 0; i < layout.operands; ++i) {
      slots_[i] = {memory, row_step(i), tiling.access[i] == Access::Scalar, layout.axes[0].steps[i]};
      contents_[i] = {};
      if (Tiling::needs_buffer(tiling.access[i])) memory += bytes;
    }
    program.bind(slots_, memory, tiling.rows, pitch);
  }

  void run(int64_t first, int64_t end) {
    std::copy_n(layout_.data, layout_.operands, starts_);
    for (int64_t axis = 0, rest = first; axis < int64_t(layout_.rank); rest /= tiling_.cuts[axis++].pieces) {
      place_[axis] = 0;
      move(axis, rest % tiling_.cuts[axis].pieces);
    }
    const bool has_buffers = tiling_.buffer_count + program_.buffer_count() != 0;
    for (int64_t tile = first; tile < end;) {
      if (tile != first) advance();
      tile += compute_tiles(has_buffers ? 1 : end - tile);
    }
  }

 private:
  // What a buffer holds. An input that is broadcast across tiles is gathered once for all of them.
  struct Contents {
    const std::byte* start;
    int64_t length, rows;
    bool operator==(const Contents&) const = default;
  };

  int64_t row_step(size_t operand) const {
    return tiling_.row_axis != 0 ? layout_.axes[tiling_.row_axis].steps[operand] : 0;
  }

  void move(size_t axis, int64_t piece) {
    const Layout::Axis& along = layout_.axes[axis];
    const int64_t extent = tiling_.cuts[axis].extent;
    const int64_t distance = (piece - std::exchange(place_[axis], piece)) * extent;
    for (size_t i = 0; i < layout_.operands; ++i) starts_[i] += distance * along.steps[i];
    extents_[axis] = std::min(extent, along.length - piece * extent);
  }

  void advance() {
    size_t axis = tiling_.split;
    for (; place_[axis] + 1 == tiling_.cuts[axis].pieces; ++axis)
      if (place_[axis] != 0) move(axis, 0);
    move(axis, place_[axis] + 1);
  }

  // Between the operand and its buffer. Rows that are all alike are held once.
  void transfer(size_t operand, int64_t length, int64_t rows) {
    const bool is_output = operand < layout_.outputs;
    const int64_t bytes = layout_.element_bytes[operand], pitch = row_step(operand) == 0 ? 0 : length * bytes;
    Rearrangement copy(bytes);
    for (int64_t axis = 0, step = bytes; axis <= int64_t(tiling_.split); step *= extents_[axis++])
      copy.along(extents_[axis], step, layout_.axes[axis].steps[operand], is_output);
    if (pitch != 0) copy.along(rows, pitch, row_step(operand), is_output);
    copy.fetching_ahead(tiling_.fetches_ahead);
    slots_[operand].pitch = pitch;
    is_output ? copy.run(starts_[operand], slots_[operand].data)
              : copy.run(slots_[operand].data, starts_[operand]);
  }

  void stream(size_t output, int64_t rows) {
    const Rows& buffer = slots_[output];
    StreamWriter& writer = writers_[output];
    if (buffer.pitch == row_step(output))
      return writer.write(starts_[output], buffer.data, rows * buffer.pitch);
    for (int64_t row = 0; row < rows; ++row)
      writer.write(starts_[output] + row * row_step(output), buffer.data + row * buffer.pitch, buffer.pitch);
  }

  void compute_tile() {
    int64_t length = 1;
    for (size_t axis = 0; axis <= tiling_.split; ++axis) length *= extents_[axis];
    const int64_t rows = tiling_.row_axis != 0 ? extents_[tiling_.row_axis] : 1;
    for (size_t i = 0; i < layout_.operands; ++i) {
      const Contents wanted{starts_[i], length, rows};
      if (!Tiling::needs_buffer(tiling_.access[i])) {
        slots_[i].data = starts_[i];
      } else if (i < layout_.outputs) {
        slots_[i].pitch = length * layout_.element_bytes[i];
      } else if (std::exchange(contents_[i], wanted) != wanted) {
        transfer(i, length, rows);
      }
    }
    tiling_.is_strided ? program_.run_strided(slots_, rows, length) : program_.run(slots_, rows, length);
    for (size_t i = 0; i < layout_.outputs; ++i) {
      if (tiling_.access[i] == Access::Buffered) transfer(i, length, rows);
      if (tiling_.access[i] == Access::Streamed) stream(i, rows);
    }
  }

  // Computes the tile at hand and those that continue it, up to `most`, as one. Stops at the last, and counts
  // them.
  int64_t compute_tiles(int64_t most) {
    const size_t axis = std::max(tiling_.split, tiling_.row_axis);
    const auto [extent, pieces] = tiling_.cuts[axis];
    const int64_t count = std::min(most, pieces - place_[axis]);
    extents_[axis] = std::min(count * extent, layout_.axes[axis].length - place_[axis] * extent);
    compute_tile();
    if (count > 1) move(axis, place_[axis] + count - 1);
    return count;
  }

  const Program& program_;
  const Layout& layout_;
  const Tiling& tiling_;
  // Of the tile at hand.
  int64_t place_[Layout::kMaxAxes];
  int64_t extents_[Layout::kMaxAxes];
  std::byte* starts_[Layout::kMaxOperands];
  Contents contents_[Layout::kMaxOperands];
  Rows slots_[Program::kMaxSlots];
  StreamWriter writers_[Layout::kMaxOperands];
};

// A helper finds these in its caller's cache, and would otherwise wait for one line after another.
void fetch_plan(const Program& program, const Layout& layout, const Tiling& tiling) {
  constexpr int64_t kLine = StreamWriter::kLineBytes;
  fetch_ahead_of(&tiling, sizeof tiling + kLine, 0);
  fetch_ahead_of(&layout, offsetof(Layout, axes) + sizeof(Layout::Axis) + kLine, 0);
  fetch_ahead_of(&program, 2 * kLine, 0);
}

// Evaluates with a copy in place of an input that an output overlaps.
void evaluate_with_copy(const Program& program, std::span<const Array> operands, size_t input) {
  std::vector<Array> safe(operands.begin(), operands.end());
  const DenseCopy copy(operands[input], operands[input].type);
  safe[input] = copy.array();
  evaluate(program, safe);
}

}  // namespace

void evaluate(const Program& program, std::span<const Array> operands) {
  const Layout layout(operands, program.output_count());
  if (layout.count == 0) return;
  for (size_t output = 0; output < layout.outputs; ++output)
    for (size_t input = layout.outputs; input < layout.operands; ++input)
      if (layout.clobbers(output, input)) return evaluate_with_copy(program, operands, input);

  const Tiling tiling(layout, program);
  const auto walk = [&](int64_t stint) {
    if (stint != 0) fetch_plan(program, layout, tiling);
    Walk(program, layout, tiling).run(tiling.first_tile(stint), tiling.first_tile(stint + 1));
    if (std::count(tiling.access, tiling.access + layout.outputs, Access::Streamed) != 0) finish_streaming();
  };
  if (tiling.shares == 1) return walk(0);
  if (tiling.stints == 1) return parallel_for(tiling.shares, walk);
  WorkShares stints(tiling.shares * tiling.stints, tiling.shares);
  parallel_for(tiling.shares, [&](unsigned share) {
    while (const auto stint = stints.claim(share)) walk(*stint);
  });
}

}  // namespace belay
