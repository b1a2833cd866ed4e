#include "belay/device/footprint.h"

#include <algorithm>
#include <bit>
#include <limits>

namespace belay {
namespace {

// The first lane in [lane, end) whose bit equals `value`, or `end`.
unsigned find_lane(const LaneMask& mask, unsigned lane, unsigned end, bool value) {
  for (; lane < end; lane = (lane / 64 + 1) * 64) {
    const uint64_t word = value ? mask.words[lane / 64] : ~mask.words[lane / 64];
    if (const uint64_t rest = word >> (lane % 64)) return std::min(end, lane + std::countr_zero(rest));
  }
  return end;
}

template <class Visit>
void for_each_run(const Footprint& footprint, const Visit& visit) {
  uint64_t indices[Footprint::kMaxLoops] = {};
  int64_t offset = 0;
  for (uint64_t position = 0, run = 0; position < footprint.length; position += footprint.run, ++run) {
    visit(footprint.offsets ? footprint.offsets[run] : offset,
          std::min(footprint.run, footprint.length - position), position);
    for (int level = 0; level < footprint.loop_count; ++level) {
      const Footprint::Loop& loop = footprint.loops[level];
      offset += loop.stride;
      if (++indices[level] < loop.count) break;
      offset -= loop.stride * static_cast<int64_t>(loop.count);
      indices[level] = 0;
    }
  }
}

template <class Visit>
void for_each_touched(const Footprint& footprint, const Visit& visit) {
  if (!footprint.is_masked()) return for_each_run(footprint, visit);
  const uint64_t lane_bytes = footprint.lane_bytes;
  const uint64_t period = lane_bytes * footprint.mask_lanes;
  for_each_run(footprint, [&](int64_t offset, uint64_t bytes, uint64_t start) {
    const uint64_t end = start + bytes;
    for (uint64_t repeat = start - start % period; repeat < end; repeat += period) {
      unsigned lane = repeat < start ? (start - repeat) / lane_bytes : 0;
      const unsigned lanes = (std::min(period, end - repeat) + lane_bytes - 1) / lane_bytes;
      while ((lane = find_lane(footprint.mask, lane, lanes, true)) < lanes) {
        const uint64_t from = std::max(start, repeat + lane * lane_bytes);
        lane = find_lane(footprint.mask, lane, lanes, false);
        visit(offset + static_cast<int64_t>(from - start), std::min(end, repeat + lane * lane_bytes) - from,
              from);
      }
    }
  });
}

Footprint::Hull hull_by_visiting(const Footprint& footprint) {
  Footprint::Hull hull{std::numeric_limits<int64_t>::max(), std::numeric_limits<int64_t>::min()};
  for_each_touched(footprint, [&](int64_t offset, uint64_t bytes, uint64_t) {
    hull.begin = std::min(hull.begin, offset);
    hull.end = std::max(hull.end, offset + static_cast<int64_t>(bytes));
  });
  return hull.begin < hull.end ? hull : Footprint::Hull{0, 0};
}

// Widens the hull of a loop's first turn to that of all.
void add_turns(Footprint::Hull& hull, const Footprint::Loop& loop) {
  const int64_t reach = loop.stride * static_cast<int64_t>(loop.count - 1);
  hull = {hull.begin + std::min<int64_t>(reach, 0), hull.end + std::max<int64_t>(reach, 0)};
}

// Splits a stream into equal turns of its outermost loop that each see the whole mask, if it can.
// `first` is then the first turn.
bool split_outermost(const Footprint& footprint, Footprint& first, Footprint::Loop& outermost) {
  const uint64_t period = footprint.is_masked() ? footprint.lane_bytes * footprint.mask_lanes : 1;
  first = footprint;
  if (footprint.loop_count > 0) {
    outermost = footprint.loops[--first.loop_count];
    first.length = footprint.run;
    for (int level = 0; level < first.loop_count; ++level) first.length *= first.loops[level].count;
  } else {
    outermost.stride = static_cast<int64_t>(first.run = first.length = period);
  }
  outermost.count = footprint.length / first.length;
  return outermost.count > 1 && first.length % period == 0 && footprint.length % first.length == 0;
}

}  // namespace

Footprint& Footprint::masked(const LaneMask& lanes, unsigned lanes_per_repeat, unsigned bytes_per_lane) {
  if (find_lane(lanes, 0, lanes_per_repeat, false) < lanes_per_repeat) {
    mask = lanes;
    mask_lanes = lanes_per_repeat;
    lane_bytes = bytes_per_lane;
  }
  return *this;
}

Footprint::Hull Footprint::scattered_hull() const {
  if (length == 0) return {0, 0};
  if (!offsets && !is_masked()) {
    Hull whole{0, static_cast<int64_t>(run)};
    uint64_t whole_length = run;
    for (int level = 0; level < loop_count; ++level) {
      add_turns(whole, loops[level]);
      whole_length *= loops[level].count;
    }
    if (whole_length == length) return whole;
  }
  Footprint first;
  Loop outermost;
  if (offsets || !split_outermost(*this, first, outermost)) return hull_by_visiting(*this);
  Hull hull = first.hull();
  if (hull.begin != hull.end) add_turns(hull, outermost);
  return hull;
}

void Footprint::for_each_range(FunctionRef<void(int64_t, uint64_t, uint64_t)> visit) const {
  for_each_touched(*this, visit);
}

}  // namespace belay
