#include "check/range_list.h"

#include <algorithm>
#include <span>

namespace belay {
namespace {

// Past this many unrelated ranges a list takes no more, which keeps random scatters in bounded memory.
constexpr size_t kMostRows = 4096;

}  // namespace

bool RangeList::absorb(Rows& last, const Rows& next) {
  if (next == last) return true;
  if (next.count == last.count && next.stride == last.stride && next.begin == last.begin + last.run) {
    last.run += next.run;
    return true;
  }
  if (next.run != last.run || next.begin <= last.begin) return false;
  if (last.count == 1 && next.count == 1) last.stride = next.begin - last.begin;
  if (next.begin != last.begin + last.count * last.stride) return false;
  if (next.count > 1 && next.stride != last.stride) return false;
  last.count += next.count;
  return true;
}

void RangeList::add(const Rows& rows) {
  if (is_full_ || (!rows_.empty() && absorb(rows_.back(), rows))) return;
  if (rows_.size() >= 2 && absorb(rows_.end()[-2], rows_.back())) rows_.pop_back();
  rows_.push_back(rows);
  if (rows_.size() < kMostRows) return;
  std::ranges::sort(rows_);
  rows_.erase(std::unique(rows_.begin(), rows_.end()), rows_.end());
  is_full_ = rows_.size() > kMostRows / 2;
}

void RangeList::add_scattered(const Touch& touch) {
  const Footprint& shape = touch.operand->footprint;
  const Footprint::Loop& loop = shape.loops[0];
  if (shape.loop_count == 1 && !shape.is_masked() && loop.stride > 0 &&
      shape.length == shape.run * loop.count) {
    return add(Rows{touch.hull.begin, shape.run, static_cast<uint64_t>(loop.stride), loop.count});
  }
  if (const uint64_t count = shape.length / shape.run; shape.offsets && !shape.is_masked() &&
                                                       shape.length % shape.run == 0 && rows_.empty() &&
                                                       count < kMostRows) {
    rows_.reserve(count);
    for (const int64_t offset : std::span(shape.offsets, count))
      rows_.push_back({touch.operand->data() + offset, shape.run, 0, 1});
    return;
  }
  touch.for_each_range([&](Extent range, uint64_t) { add(range); });
}

uint64_t RangeList::count() const {
  uint64_t ranges = 0;
  for (const Rows& rows : rows_) ranges += rows.count;
  return ranges;
}

Extent RangeList::hull() const {
  Extent hull = rows_.front().hull();
  for (const Rows& rows : rows_) hull = hull_of(hull, rows.hull());
  return hull;
}

}  // namespace belay
