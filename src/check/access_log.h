#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "check/byte_set.h"
#include "check/clock.h"
#include "check/touch.h"

namespace belay {

// The accesses of one effect that one pipe has made, oldest first.
//
// Synchronised code leaves only the last few unordered, and comparing hulls clears those. Footprints are
// walked only when hulls overlap or many accesses are in flight.
class alignas(64) AccessLog {
 public:
  struct Entry {
    const void* site;  // Apart from `api`: one load of both would wait for the caller's two stores.
    Extent hull;
    const char* api;
    Epoch epoch;
    int32_t shape;  // An index into `shapes_`, or one of the constants below.
  };

  struct Conflict {
    const Entry* entry;
    Extent bytes;     // The hull of those in common.
    bool is_certain;  // False if all that is known is that they lie within an indexed access's hull.
  };

  __attribute__((always_inline)) void add(const Call& call, const Touch& touch, Epoch epoch) {
    if (next_ == limit_) [[unlikely]]
      make_room();
    const int32_t shape = touch.is_dense ? kDense : add_shape(touch);
    *next_++ = {call.site, touch.hull, call.api, epoch, shape};
    latest_ = epoch;
    begin_ = std::min(begin_, reinterpret_cast<uintptr_t>(touch.hull.begin));
    end_ = std::max(end_, reinterpret_cast<uintptr_t>(touch.hull.end));
  }

  // Whether any entry after epoch `known` may share bytes with `hull`. Never wrongly false.
  __attribute__((always_inline)) bool may_overlap(Extent hull, Epoch known) const {
    if (latest_ <= known || reinterpret_cast<uintptr_t>(hull.begin) >= end_ ||
        reinterpret_cast<uintptr_t>(hull.end) <= begin_)
      return false;
    const Entry* entry = next_ - 1;
#pragma nounroll
    for (size_t left = kLongestScan; left > 0 && !entry->hull.overlaps(hull); --left) {
      if ((--entry)->epoch <= known) return false;
    }
    return true;
  }

  // The latest entry after epoch `known` that shares a byte with `touch`, which `pipe` is about to make.
  std::optional<Conflict> find_conflict(const Touch& touch, Pipe pipe, Epoch known);

  void clear();

 private:
  static constexpr size_t kLongestScan = 48;
  static constexpr int32_t kDense = -1;
  static constexpr int32_t kIndexed = -2;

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

  Entry* first() { return storage_.data() + 1; }
  std::span<Entry> entries() { return {first(), next_}; }
  bool is_crowded(Epoch known) {
    return entries().size() > kLongestScan && (next_ - kLongestScan)->epoch > known;
  }

  void make_room();
  int32_t add_shape(const Touch& touch);
  template <class Visit>
  void for_each_range(const Entry& entry, const Visit& visit) const;
  const ByteSet& unordered_bytes(Pipe pipe, Epoch known);
  std::optional<Conflict> compare(const Entry& entry, const Touch& touch, const ByteSet& touched) const;
  bool same_bytes(const Entry& a, const Entry& b) const;
  void compact();
  void drop_indexes();

  Epoch latest_ = 0;
  Entry* next_ = nullptr;
  Entry* limit_ = nullptr;                   // There, repeats are dropped.
  uintptr_t begin_ = UINTPTR_MAX, end_ = 0;  // Around all entries.
  std::vector<Entry> storage_;               // The first is of epoch 0, which ends every scan.
  std::vector<Shape> shapes_;
  std::unique_ptr<std::array<Index, kPipeCount>> indexes_;
};

}  // namespace belay
