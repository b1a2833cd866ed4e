#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "check/touch.h"
#include "device/thread_observer.h"

namespace belay::simt {

inline std::byte* address_in(uint64_t entry) { return reinterpret_cast<std::byte*>(entry & kAddressMask); }
inline uint32_t rank_in(uint64_t entry) { return (entry & ~kRefused) >> kRankShift; }

// Entries of a site's log that go up in equal steps, such as neighbouring threads on neighbouring elements.
struct Progression {
  uint64_t first, step;
  uint32_t count;
  uint32_t turn;  // Counts the block's steps.

  uint64_t operator[](uint32_t index) const { return first + index * step; }
  int64_t stride() const { return address_in(first + step) - address_in(first); }
  Extent hull(uint64_t bytes) const {
    std::byte *const one = address_in(first), *const other = address_in((*this)[count - 1]);
    return {std::min(one, other), std::max(one, other) + bytes};
  }
  bool operator==(const Progression&) const = default;
};

// What a block's threads have touched at one site since their last barrier.
struct SiteHistory {
  Access access;
  uint32_t bytes;
  const void* place;
  std::vector<Progression> progressions;
  // Entries that follow no rule, among them empty ones, with the turn of each stretch and where it ends.
  std::vector<uint64_t> scattered;
  std::vector<std::pair<uint32_t, size_t>> stretches;
  Extent hull;
  bool ascends = true;  // Each access lies beyond all before it.

  void widen(Extent touched) { hull = hull.begin ? hull_of(hull, touched) : touched; }
  void add(Progression next, Extent touched) {
    ascends &= touched.begin >= hull.end && (next.count == 1 || next.stride() >= bytes);
    widen(touched);
    progressions.push_back(next);
  }
  void add(std::span<const uint64_t> entries, uint32_t turn, Extent touched) {
    ascends = false;
    widen(touched);
    scattered.insert(scattered.end(), entries.begin(), entries.end());
    stretches.emplace_back(turn, scattered.size());
  }
  template <class Visit>
  void for_each_entry(const Visit& visit) const {
    for (const Progression& progression : progressions) {
      for (uint32_t index = 0; index < progression.count; ++index)
        visit(progression[index], progression.turn);
    }
    size_t index = 0;
    for (const auto& [turn, end] : stretches) {
      for (; index < end; ++index) {
        if (scattered[index] != 0) visit(scattered[index], turn);
      }
    }
  }
  void clear() {
    scattered.clear();
    stretches.clear();
    progressions.clear();
    hull = {};
    ascends = true;
  }

  bool writes() const { return access == Access::Write || access == Access::Update; }
  const char* verb() const {
    return access == Access::Read ? "reads" : writes() ? "writes" : "atomically updates";
  }
};

}  // namespace belay::simt
