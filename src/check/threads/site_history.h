#pragma once

#include <vector>

#include "check/threads/lattice.h"
#include "check/touch.h"

namespace belay::simt {

// What a block's threads have touched at one site since their last barrier.
struct SiteHistory {
  Access access;
  uint32_t bytes;
  const void* place;
  std::vector<Lattice> lattices;
  // Entries that follow no rule, with the turn of each stretch and where it ends.
  std::vector<uint64_t> scattered;
  std::vector<std::pair<uint32_t, size_t>> stretches;
  Extent hull;
  bool ascends = true;  // Each lattice, and each scattered entry, lies beyond all before it.

  void widen(Extent touched) {
    ascends &= touched.begin >= hull.end;
    hull = hull.begin ? hull_of(hull, touched) : touched;
  }
  void add(const Lattice& next, Extent touched) {
    widen(touched);
    lattices.push_back(next);
  }
  void add(std::span<const uint64_t> entries, uint32_t turn, Extent touched, int64_t least_step) {
    ascends &= least_step >= bytes;
    widen(touched);
    scattered.insert(scattered.end(), entries.begin(), entries.end());
    stretches.emplace_back(turn, scattered.size());
  }
  template <class Visit>
  void for_each_entry(const Visit& visit) const {
    for (const Lattice& lattice : lattices)
      lattice.for_each([&](uint64_t entry) { visit(entry, lattice.turn()); });
    const uint64_t *const first = scattered.data(), *next = first;
    for (const auto [turn, end] : stretches) {
      for (; next != first + end; ++next) visit(*next, turn);
    }
  }
  uint64_t entry_count() const {
    uint64_t count = scattered.size();
    for (const Lattice& lattice : lattices) count += lattice.size();
    return count;
  }
  void clear() {
    scattered.clear();
    stretches.clear();
    lattices.clear();
    hull = {};
    ascends = true;
  }

  bool writes() const { return access == Access::Write || access == Access::Update; }
  const char* verb() const {
    return access == Access::Read ? "reads" : writes() ? "writes" : "atomically updates";
  }
};

}  // namespace belay::simt
