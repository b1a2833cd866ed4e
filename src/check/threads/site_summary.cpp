#include "check/threads/site_summary.h"

#include "device/core.h"

namespace belay::simt {
namespace {

// Observers take time for each row, so they are shown only so many short ones in a piece.
constexpr uint64_t kShortRowBytes = 64, kMostShortRows = 8;

}  // namespace

bool SiteSummary::absorb(Piece& last, const Piece& next) {
  if (next.memory != last.memory) return false;
  const bool lie_side_by_side = next.begin <= last.begin + last.run && last.begin <= next.begin + next.run;
  if (lie_side_by_side && next.count == last.count && (next.count == 1 || next.stride == last.stride)) {
    const Extent row = hull_of({last.begin, last.begin + last.run}, {next.begin, next.begin + next.run});
    last.begin = row.begin;
    last.run = row.size();
    return true;
  }
  if (next.run != last.run || next.begin < last.begin ||
      (next.run < kShortRowBytes && last.count >= kMostShortRows))
    return false;
  if (last.count == 1) last.stride = next.begin - last.begin;
  if (next.begin != last.begin + last.count * last.stride || (next.count > 1 && next.stride != last.stride))
    return false;
  last.count += next.count;
  return true;
}

inline void SiteSummary::add(const Piece& next) {
  if (pieces_.empty() || !absorb(pieces_.back(), next)) pieces_.push_back(next);
}

void SiteSummary::add(const Lattice& lattice, uint64_t bytes, Memory memory) {
  if (lattice.axes().size() == 1 && static_cast<uint64_t>(lattice.axes()[0].stride) <= bytes) {
    const Extent row = lattice.hull(bytes);
    return add({row.begin, row.size(), 0, 1, memory});
  }
  const Lattice sorted = lattice.ascending();
  const auto axes = sorted.axes();
  Piece next{nullptr, bytes, 0, 1, memory};
  uint32_t used = 0;
  for (; used < axes.size() && static_cast<uint64_t>(axes[used].stride) <= next.run; ++used)
    next.run += axes[used].stride * (axes[used].count - 1);
  if (used < axes.size()) {
    next.stride = axes[used].stride;
    next.count =
        std::min<uint64_t>(axes[used++].count, next.run < kShortRowBytes ? kMostShortRows : UINT32_MAX);
  }
  sorted.for_each_start(used, [&](uint64_t entry) {
    next.begin = address_in(entry);
    add(next);
    return !is_full();
  });
}

void SiteSummary::add(std::span<const uint64_t> entries, uint64_t bytes, Memory memory) {
  if (scattered_count_ == 0) scattered_ = {nullptr, bytes, 0, 0, memory};
  for (const uint64_t entry : entries) {
    if (!takes_scattered()) return;
    std::byte* const address = address_in(entry);
    if (memory == scattered_.memory) {
      offsets_[scattered_count_++] = address - memory.begin;
    } else {
      pieces_.push_back({address, bytes, 0, 1, memory});
    }
  }
}

void SiteSummary::add(const RunLog& runs, size_t count, const LogSpan& span, uint64_t bytes, Memory memory) {
  if (is_full()) return;
  if (span.fills_hull) return add({span.hull.begin, span.hull.size(), 0, 1, memory});
  for (size_t index = 0; index < count && !is_full(); ++index) {
    const auto [low, high] = std::minmax({address_in(runs.firsts[index]), address_in(runs.lasts[index])});
    if (static_cast<uint64_t>(std::abs(runs.steps[index])) <= bytes) {
      add({low, high - low + bytes, 0, 1, memory});
    } else if (takes_scattered()) {
      add({&runs.firsts[index], 1}, bytes, memory);
    } else {
      return;
    }
  }
}

void SiteSummary::announce(const Call& call, Access access, Space space) const {
  const auto show = [&](Memory memory, std::byte* begin, const Footprint& shape) {
    const Region region = space == Space::Global ? global_region(memory.begin).offset_by(begin - memory.begin)
                                                 : local_region(call, space, begin);
    Operand touched = operand("", access, region, shape, 1);
    call.core->admit({call, Pipe::V, 0, &touched, 1});
  };
  for (const Piece& piece : pieces_) {
    if (piece.memory.space == space)
      show(piece.memory, piece.begin, Footprint::dense(piece.run).repeated(piece.count, piece.stride));
  }
  if (scattered_count_ != 0 && scattered_.memory.space == space)
    show(scattered_.memory, scattered_.memory.begin,
         Footprint::indexed(scattered_.run, offsets_.data(), scattered_count_));
}

}  // namespace belay::simt
