#include "check/access_log.h"

#include <cstring>
#include <utility>

namespace belay {
namespace {

// Distinct accesses beyond this many are forgotten, oldest first. The card's queues are far shorter.
constexpr size_t kMostKept = 1024;
constexpr size_t kFirstLimit = 64;

bool same_footprint(const Footprint& a, const Footprint& b) {
  if (a.run != b.run || a.length != b.length || a.loop_count != b.loop_count) return false;
  if (a.lane_bytes != b.lane_bytes) return false;
  if (a.is_masked() && (a.mask_lanes != b.mask_lanes || !std::ranges::equal(a.mask.words, b.mask.words))) {
    return false;
  }
  return std::memcmp(a.loops, b.loops, a.loop_count * sizeof(Footprint::Loop)) == 0;
}

}  // namespace

int32_t AccessLog::add_shape(const Touch& touch) {
  if (touch.operand->footprint.offsets) return kIndexed;
  shapes_.push_back({touch.operand->region.data, touch.operand->footprint});
  return static_cast<int32_t>(shapes_.size() - 1);
}

template <class Visit>
void AccessLog::for_each_range(const Entry& entry, const Visit& visit) const {
  if (entry.shape < 0) return visit(entry.hull);
  const Shape& shape = shapes_[entry.shape];
  shape.footprint.for_each_range([&](int64_t offset, uint64_t bytes, uint64_t) {
    visit(Extent{shape.data + offset, shape.data + offset + bytes});
  });
}

const ByteSet& AccessLog::unordered_bytes(Pipe pipe, Epoch known) {
  if (!indexes_) indexes_ = std::make_unique<std::array<Index, kPipeCount>>();
  Index& index = (*indexes_)[static_cast<int>(pipe)];
  if (index.known != known || index.indexed == 0) {
    index.bytes.clear();
    index.known = known;
    index.indexed = std::ranges::upper_bound(entries(), known, {}, &Entry::epoch) - entries().begin();
  }
  for (const Entry& entry : entries().subspan(std::exchange(index.indexed, entries().size())))
    for_each_range(entry, [&](Extent range) { index.bytes.add(range); });
  return index.bytes;
}

std::optional<AccessLog::Conflict> AccessLog::compare(const Entry& entry, const Touch& touch,
                                                      const ByteSet& touched) const {
  const auto meets = [&](Extent range) {
    return touch.is_dense ? range.overlaps(touch.hull) : touched.intersects(range);
  };
  bool met = false;
  for_each_range(entry, [&](Extent range) { met = met || meets(range); });
  if (!met) return std::nullopt;
  const auto [begin, end] = entry.hull;
  return Conflict{&entry, intersection(entry.hull, touch.hull),
                  entry.shape != kIndexed || meets({begin, begin + 1}) || meets({end - 1, end})};
}

std::optional<AccessLog::Conflict> AccessLog::find_conflict(const Touch& touch, Pipe pipe, Epoch known) {
  if (is_crowded(known) || !touch.is_dense || !shapes_.empty()) {
    const ByteSet& unordered = unordered_bytes(pipe, known);
    if (!unordered.intersects(touch.hull)) return std::nullopt;
    bool met = false;
    touch.for_each_range([&](Extent range, uint64_t) { met = met || unordered.intersects(range); });
    if (!met) return std::nullopt;
  }
  ByteSet touched;
  if (!touch.is_dense) touch.for_each_range([&](Extent range, uint64_t) { touched.add(range); });
  for (auto entry = entries().rbegin(); entry != entries().rend() && entry->epoch > known; ++entry) {
    if (!entry->hull.overlaps(touch.hull)) continue;
    if (const auto conflict = compare(*entry, touch, touched)) return conflict;
  }
  return std::nullopt;
}

bool AccessLog::same_bytes(const Entry& a, const Entry& b) const {
  if (a.hull != b.hull) return false;
  if (a.shape < 0 || b.shape < 0) return a.shape == b.shape;
  return same_footprint(shapes_[a.shape].footprint, shapes_[b.shape].footprint);
}

// Whatever races with an entry also races with a later one for the same bytes, so only that is kept.
void AccessLog::compact() {
  constexpr int kSlotBits = 9;
  std::array<const Entry*, 1 << kSlotBits> seen{};
  Entry* const end = next_;
  Entry* kept = end;
  for (Entry* entry = end; entry != first() && size_t(end - kept) < kMostKept;) {
    --entry;
    const Entry*& slot = seen[hash_of(entry->hull.begin + (entry->hull.size() << 20), kSlotBits)];
    if (slot && same_bytes(*slot, *entry)) continue;
    *--kept = *entry;
    slot = kept;
  }
  std::memmove(first(), kept, (end - kept) * sizeof(Entry));
  next_ = first() + (end - kept);

  int32_t shape_count = 0;
  for (Entry& entry : entries()) {
    if (entry.shape < 0) continue;
    shapes_[shape_count] = shapes_[entry.shape];
    entry.shape = shape_count++;
  }
  shapes_.resize(shape_count);
  drop_indexes();
}

void AccessLog::make_room() {
  if (next_ != nullptr) compact();
  const size_t size = next_ ? entries().size() : 0, room = std::max(kFirstLimit, 2 * size);
  if (storage_.size() <= room) storage_.resize(1 + room);
  next_ = first() + size;
  limit_ = first() + room;
}

void AccessLog::drop_indexes() {
  if (!indexes_) return;
  for (Index& index : *indexes_) index.indexed = 0;
}

void AccessLog::clear() {
  next_ = first();
  limit_ = first() + kFirstLimit;
  begin_ = UINTPTR_MAX;
  end_ = 0;
  latest_ = 0;
  shapes_.clear();
  drop_indexes();
}

}  // namespace belay
