// Cuts a layout into tiles, so that a formula only ever sees long dense runs. An operand that is neither
// dense nor constant along a run passes through a buffer that stays in the nearest cache.

#include "expression/evaluate.h"

#include <algorithm>
#include <memory>
#include <ranges>
#include <vector>

#include "belay/support/thread_pool.h"
#include "expression/layout.h"
#include "expression/tensor_loops.h"
#include "numerics/streaming.h"
#include "support/settings.h"

namespace belay {
namespace {

constexpr int64_t kBufferBytes = 32 << 10;
constexpr int64_t kBufferedRunBytes = 8 << 10;
// Short enough that its stores drain while the next run's loads are under way.
constexpr int64_t kStreamedRunBytes = 2 << 10;
constexpr int64_t kDirectRunBytes = 32 << 10;
constexpr int64_t kTransposedRunBytes = 512;
// A row of this size repays a call of its own.
constexpr int64_t kLongRowBytes = 1 << 10;
// Runs that are a multiple of this have no ragged end for any SIMD target.
constexpr int64_t kRunMultiple = 64;
constexpr int64_t kCacheLineBytes = 64;
// Of all operands together: what repays waking a thread, and what is unlikely to stay in the last cache.
constexpr int64_t kBytesPerThread = 96 << 10;
constexpr int64_t kUncachedBytes = 24 << 20;

enum class Access : uint8_t { Dense, Constant, Buffered };

// A tile is some rows of one run each. A run covers the axes below `split`, and a piece of that one.
struct Tiling {
  explicit Tiling(const Layout& layout);

  size_t split = 0;
  size_t row_axis = 0;  // Zero if a tile has one row.
  int64_t extents[Layout::kMaxAxes];
  int64_t pieces[Layout::kMaxAxes];
  int64_t count = 1;
  int64_t traffic = 0;
  bool streams = false;
  Access access[Layout::kMaxOperands];

 private:
  void choose_run(const Layout& layout, int64_t room, int64_t long_row);
  void enlarge(const Layout& layout, int64_t room);
};

Access access_of(const Layout& layout, size_t operand, size_t split) {
  bool is_dense = true, is_constant = true;
  int64_t step = layout.element_bytes[operand];
  for (const Layout::Axis& axis : std::span(layout.axes, split + 1)) {
    is_dense &= axis.steps[operand] == step;
    is_constant &= axis.steps[operand] == 0;
    step *= axis.length;
  }
  return is_dense ? Access::Dense : is_constant ? Access::Constant : Access::Buffered;
}

// An axis past `split` along which an input is dense although a run takes it one cache line to an element.
size_t transposed_axis(const Layout& layout, size_t split) {
  for (size_t i = 1; i < layout.operands; ++i) {
    if (std::abs(layout.axes[0].steps[i]) < kCacheLineBytes) continue;
    for (size_t axis = split + 1; axis < layout.rank; ++axis)
      if (layout.axes[axis].steps[i] == layout.element_bytes[i]) return axis;
  }
  return 0;
}

void Tiling::choose_run(const Layout& layout, int64_t room, int64_t long_row) {
  std::fill_n(extents, layout.rank, 1);
  int64_t inner = 1;
  for (split = 0; split + 1 < layout.rank; ++split) {
    const int64_t length = layout.axes[split].length;
    if (inner * length >= long_row || inner * length > room / 2) break;
    inner *= extents[split] = length;
  }
  const int64_t fits = room / inner;
  extents[split] =
      std::min(layout.axes[split].length, fits > kRunMultiple ? fits - fits % kRunMultiple : fits);
  for (size_t i = 0; i < layout.operands; ++i) access[i] = access_of(layout, i, split);
}

// For tiles that need no buffer.
void Tiling::enlarge(const Layout& layout, int64_t room) {
  for (size_t axis = 0; axis < split; ++axis) room /= extents[axis];
  extents[split] = std::min(layout.axes[split].length, room);
  if (split + 1 == layout.rank) return;
  row_axis = split + 1;
  extents[row_axis] = std::min(layout.axes[row_axis].length, room / extents[split]);
}

Tiling::Tiling(const Layout& layout) {
  int64_t widest = 1;
  bool is_in_place = false;
  for (size_t i = 0; i < layout.operands; ++i) {
    widest = std::max(widest, layout.element_bytes[i]);
    traffic += layout.bytes(i);
    is_in_place |= i != 0 && layout.data[i] == layout.data[0];
  }
  // A row that has a scalar of its own is dear to start, so there only the longest go alone.
  const bool has_column = std::ranges::any_of(std::views::iota(size_t{1}, layout.operands), [&](size_t i) {
    return layout.rank > 1 && layout.axes[0].steps[i] == 0 && layout.axes[1].steps[i] != 0;
  });
  const int64_t long_row = (has_column ? kBufferedRunBytes : kLongRowBytes) / widest;
  const auto choose = [&](int64_t bytes) { choose_run(layout, bytes / widest, long_row); };

  if (transposed_axis(layout, 0) != 0) {
    choose(kTransposedRunBytes);
    row_axis = transposed_axis(layout, split);
  }
  if (row_axis != 0) {
    extents[row_axis] = std::min(layout.axes[row_axis].length, kBufferBytes / kTransposedRunBytes);
  } else {
    choose(kBufferedRunBytes);
    streams = traffic >= kUncachedBytes && !is_in_place && access[0] == Access::Dense;
    if (streams) {
      choose(kStreamedRunBytes);
    } else if (std::count(access, access + layout.operands, Access::Buffered) == 0) {
      enlarge(layout, kDirectRunBytes / widest);
    }
  }
  for (size_t axis = 0; axis < layout.rank; ++axis)
    count *= pieces[axis] = (layout.axes[axis].length + extents[axis] - 1) / extents[axis];
}

// One thread's way through some of the tiles.
class Walk {
 public:
  Walk(const Formula& formula, const Layout& layout, const Tiling& tiling)
      : formula_(formula), layout_(layout), tiling_(tiling) {}

  void run(int64_t first, int64_t end) {
    int64_t place[Layout::kMaxAxes];
    for (int64_t axis = 0, rest = first; axis < int64_t(layout_.rank); rest /= tiling_.pieces[axis++])
      place[axis] = rest % tiling_.pieces[axis];
    for (int64_t tile = first; tile < end; ++tile) {
      locate(place);
      compute_tile();
      for (size_t axis = 0; axis < layout_.rank && ++place[axis] == tiling_.pieces[axis]; ++axis)
        place[axis] = 0;
    }
    if (tiling_.streams) finish_streaming();
  }

 private:
  // What a buffer holds. An input that is broadcast across tiles is gathered once for all of them.
  struct Contents {
    const std::byte* start;
    int64_t run, rows;
    bool operator==(const Contents&) const = default;
  };

  void locate(const int64_t* place) {
    std::ranges::copy(layout_.data, starts_);
    run_ = 1;
    for (size_t axis = 0; axis < layout_.rank; ++axis) {
      const int64_t first = place[axis] * tiling_.extents[axis];
      extents_[axis] = std::min(tiling_.extents[axis], layout_.axes[axis].length - first);
      if (axis <= tiling_.split) run_ *= extents_[axis];
      for (size_t i = 0; i < layout_.operands; ++i) starts_[i] += first * layout_.axes[axis].steps[i];
    }
    rows_ = tiling_.row_axis != 0 ? extents_[tiling_.row_axis] : 1;
  }

  // From the operand to its buffer, or back for the output.
  Rearrangement transfer(size_t operand) const {
    int64_t step = layout_.element_bytes[operand];
    Rearrangement copy(step);
    for (size_t axis = 0; axis < layout_.rank; step *= extents_[axis++])
      copy.along(extents_[axis], step, layout_.axes[axis].steps[operand], operand == 0);
    return copy;
  }

  std::byte* first_row(size_t operand) {
    const bool is_buffered = tiling_.access[operand] == Access::Buffered || (operand == 0 && tiling_.streams);
    return is_buffered ? buffers_[operand] : starts_[operand];
  }

  int64_t pitch(size_t operand) const {
    return tiling_.access[operand] == Access::Buffered ? run_ * layout_.element_bytes[operand]
                                                       : layout_.axes[tiling_.row_axis].steps[operand];
  }

  void compute_rows() {
    Source sources[Formula::kMaxInputs];
    size_t pitches[Formula::kMaxInputs] = {};
    bool scalars_stay = true;
    for (size_t i = 1; i < layout_.operands; ++i) {
      sources[i - 1] = {first_row(i), tiling_.access[i] == Access::Constant};
      pitches[i - 1] = pitch(i);
      scalars_stay &= !sources[i - 1].is_scalar || pitch(i) == 0;
    }
    if (rows_ > 1 && scalars_stay && formula_.suits_rows(run_))
      return formula_.run_rows(rows_, run_, first_row(0), pitch(0), sources, pitches);
    for (int64_t row = 0; row < rows_; ++row) {
      for (size_t i = 1; i < layout_.operands; ++i) sources[i - 1].data = first_row(i) + row * pitch(i);
      formula_(run_, first_row(0) + row * pitch(0), sources);
    }
  }

  void compute_tile() {
    for (size_t i = 1; i < layout_.operands; ++i) {
      const Contents wanted{starts_[i], run_, rows_};
      if (tiling_.access[i] == Access::Buffered && std::exchange(contents_[i], wanted) != wanted)
        transfer(i).run(buffers_[i], starts_[i]);
    }
    compute_rows();
    if (tiling_.access[0] == Access::Buffered) {
      transfer(0).run(starts_[0], buffers_[0]);
    } else if (tiling_.streams) {
      stream_bytes(starts_[0], buffers_[0], run_ * layout_.element_bytes[0]);
    }
  }

  const Formula& formula_;
  const Layout& layout_;
  const Tiling& tiling_;
  std::byte* starts_[Layout::kMaxOperands];
  int64_t extents_[Layout::kMaxAxes];
  int64_t run_ = 0, rows_ = 0;
  Contents contents_[Layout::kMaxOperands] = {};
  alignas(kCacheLineBytes) std::byte buffers_[Layout::kMaxOperands][kBufferBytes];
};

// Evaluates with a copy in place of an input that the output overlaps.
void evaluate_with_copy(const Formula& formula, const Array& output, std::span<const Array> inputs,
                        size_t which) {
  std::vector<Array> safe(inputs.begin(), inputs.end());
  Array& copy = safe[which];
  std::vector<int64_t> strides(copy.rank);
  int64_t count = 1;
  for (size_t axis = copy.rank; axis-- > 0; count *= copy.shape[axis]) strides[axis] = count;
  const auto memory = std::make_unique_for_overwrite<std::byte[]>(bytes_of(copy.type, count));
  copy.data = memory.get();
  copy.strides = strides.data();
  convert(copy, inputs[which]);
  evaluate(formula, output, safe);
}

}  // namespace

void evaluate(const Formula& formula, const Array& output, std::span<const Array> inputs) {
  const Layout layout(output, inputs);
  if (layout.count == 0) return;
  for (size_t i = 0; i < inputs.size(); ++i)
    if (layout.is_clobbered(i + 1)) return evaluate_with_copy(formula, output, inputs, i);

  const Tiling tiling(layout);
  // Few shares keep each thread's data in its own cache from call to call. More of them even out long work.
  const int64_t most = settings().threads * (1 + 4 * tiling.traffic / kUncachedBytes);
  const int64_t shares = std::min({tiling.traffic / kBytesPerThread, most, tiling.count});
  if (shares <= 1) return Walk(formula, layout, tiling).run(0, tiling.count);
  const int64_t tiles_each = (tiling.count + shares - 1) / shares;
  parallel_for(shares, [&](int64_t share) {
    Walk(formula, layout, tiling).run(share * tiles_each, std::min(tiling.count, (share + 1) * tiles_each));
  });
}

}  // namespace belay
