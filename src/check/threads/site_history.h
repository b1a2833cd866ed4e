#pragma once

#include <boost/container/vector.hpp>
#include <vector>

#include "check/threads/lattice.h"
#include "check/threads/log_span.h"
#include "check/touch.h"

namespace belay::simt {

// What a block's threads have touched at one site since their last barrier.
struct SiteHistory {
  Access access;
  uint32_t bytes;
  const void* place;
  std::vector<Lattice> lattices;
  std::vector<uint8_t> gates;  // Of the lattices that have one, after room for the ranks before the first's.
  // Entries that follow no rule, with the turn of each stretch and where it ends.
  boost::container::vector<uint64_t> scattered;
  std::vector<std::pair<uint32_t, size_t>> stretches;
  // If the site logs runs, each of those entries starts one, and these are as in its log.
  std::vector<uint64_t> lasts;
  std::vector<int64_t> steps;
  Extent hull;
  bool spreads = true;  // Each lattice, scattered entry or run lies outside the hull of all before it.

  void widen(Extent touched) {
    spreads &= !touched.overlaps(hull);
    hull = hull.begin ? hull_of(hull, touched) : touched;
  }
  void add(const Lattice& next, Extent touched) {
    widen(touched);
    lattices.push_back(next);
  }
  void add(const Lattice& next, Extent touched, std::span<const uint8_t> flags, uint32_t first_rank) {
    add(next, touched);
    gates.resize(std::max<size_t>(gates.size(), first_rank));
    lattices.back().gate = gates.size() - first_rank;
    gates.insert(gates.end(), flags.begin(), flags.end());
  }
  void add(const RunLog& runs, size_t count, const LogSpan& span, uint32_t turn) {
    scattered.insert(scattered.end(), runs.firsts, runs.firsts + count);
    lasts.insert(lasts.end(), runs.lasts, runs.lasts + count);
    steps.insert(steps.end(), runs.steps, runs.steps + count);
    end_stretch(span, turn);
  }

  // Returns the entries that are not empty. They are scattered ones once end_stretch is called.
  Entries begin_stretch(Entries log) {
    const size_t before = scattered.size();
    scattered.resize(before + log.size(), boost::container::default_init);
    scattered.resize(before + copy_filled(log, &scattered[before]), boost::container::default_init);
    return {&scattered[before], scattered.size() - before};
  }
  void drop_stretch() { scattered.resize(stretches.empty() ? 0 : stretches.back().second); }
  void end_stretch(const LogSpan& span, uint32_t turn) {
    spreads &= span.ascends;
    widen(span.hull);
    stretches.emplace_back(turn, scattered.size());
  }

  // It cannot take both, and two copies of a step need not log a site alike.
  bool has_runs() const { return !lasts.empty(); }
  bool has_single_entries() const { return lasts.size() < scattered.size(); }
  // Visits each first entry with the axis along which others follow it.
  template <class Visit>
  void for_each_row(const Lattice& lattice, const Visit& visit) const {
    if (lattice.gate == Lattice::kNoGate) return lattice.for_each_row(visit);
    lattice.for_each_made(&gates[lattice.gate], [&](Entries made) {
      for (const uint64_t entry : made) visit(entry, Lattice::kSingle);
    });
  }
  // Visits each with its turn.
  template <class Visit>
  void for_each_entry(const Visit& visit) const {
    const auto visit_row = [&](uint64_t entry, Lattice::Axis row, uint32_t turn) {
      for (uint32_t index = 0; index < row.count; ++index, entry += row.step()) visit(entry, turn);
    };
    for (const Lattice& lattice : lattices)
      for_each_row(lattice,
                   [&](uint64_t entry, Lattice::Axis row) { visit_row(entry, row, lattice.turn()); });
    for (size_t index = 0; const auto [turn, end] : stretches) {
      for (; index < end; ++index) visit_row(scattered[index], axis_at(index), turn);
    }
  }
  Lattice::Axis axis_at(size_t index) const {
    return has_runs() ? axis_of_run(scattered[index], lasts[index], steps[index]) : Lattice::kSingle;
  }
  uint64_t entry_count() const {
    uint64_t count = 0;
    for (size_t index = 0; index < scattered.size(); ++index) count += axis_at(index).count;
    for (const Lattice& lattice : lattices) count += lattice.size();
    return count;
  }
  void clear() {
    scattered.clear();
    stretches.clear();
    lasts.clear();
    steps.clear();
    lattices.clear();
    gates.clear();
    hull = {};
    spreads = true;
  }

  bool writes() const { return access == Access::Write || access == Access::Update; }
};

}  // namespace belay::simt
