#pragma once

#include <array>
#include <optional>
#include <vector>

#include "check/byte_set.h"
#include "check/clock.h"
#include "check/touch.h"

namespace belay {

// The accesses of one effect that one pipe has made, oldest first.
//
// Synchronised code leaves only the last few unordered, and comparing hulls clears those. Footprints are
// walked only when hulls overlap or many accesses are in flight.
class AccessLog {
 public:
  struct Entry {
    Extent hull;
    const void* site;
    const char* api;
    Epoch epoch;
    int32_t shape;  // An index into `shapes_`, or one of the constants below.
  };

  struct Conflict {
    const Entry* entry;
    Extent bytes;     // The hull of those in common.
    bool is_certain;  // False if all that is known is that they lie within an indexed access's hull.
  };

  void add(const Call& call, const Touch& touch, Epoch epoch) {
    if (entries_.size() >= limit_) [[unlikely]]
      compact();
    entries_.push_back({touch.hull, call.site, call.api, epoch, touch.is_dense ? kDense : add_shape(touch)});
    latest_ = epoch;
  }

  // Whether any entry after epoch `known` may share bytes with `hull`. Never wrongly false.
  bool may_overlap(Extent hull, Epoch known) const {
    if (latest_ <= known) return false;
    if (is_crowded(known)) return true;
    for (auto entry = entries_.rbegin(); entry != entries_.rend() && entry->epoch > known; ++entry) {
      if (entry->hull.overlaps(hull)) return true;
    }
    return false;
  }

  // The latest entry after epoch `known` that shares a byte with `touch`, which `pipe` is about to make.
  std::optional<Conflict> find_conflict(const Touch& touch, Pipe pipe, Epoch known);

  void clear();

 private:
  static constexpr int32_t kDense = -1;
  static constexpr int32_t kIndexed = -2;
  static constexpr size_t kFirstLimit = 128;

  struct Shape {
    std::byte* data;
    Footprint footprint;
  };

  // The bytes of entries [0, indexed) that are later than `known`, kept up for one pipe that asks.
  struct Index {
    ByteSet bytes;
    Epoch known = 0;
    size_t indexed = 0;
  };

  bool is_crowded(Epoch known) const {
    constexpr size_t kLongestScan = 48;
    return entries_.size() > kLongestScan && entries_[entries_.size() - kLongestScan].epoch > known;
  }

  int32_t add_shape(const Touch& touch);
  template <class Visit>
  void for_each_range(const Entry& entry, const Visit& visit) const;
  const ByteSet& unordered_bytes(Pipe pipe, Epoch known);
  std::optional<Conflict> compare(const Entry& entry, const Touch& touch, const ByteSet& touched) const;
  bool same_bytes(const Entry& a, const Entry& b) const;
  void compact();
  void drop_indexes();

  Epoch latest_ = 0;
  size_t limit_ = kFirstLimit;
  std::vector<Entry> entries_;
  std::vector<Shape> shapes_;
  std::array<std::unique_ptr<Index>, kPipeCount> indexes_;
};

}  // namespace belay
