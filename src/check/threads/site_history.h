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
  bool ascends = true;  // Each lattice, and each scattered entry or run, lies beyond all before it.

  void widen(Extent touched) {
    ascends &= touched.begin >= hull.end;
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
    ascends &= span.ascends;
    widen(span.hull);
    stretches.emplace_back(turn, scattered.size());
  }

  bool has_runs() const { return !lasts.empty(); }
  // Visits each first entry with the axis along which others follow it, and its turn.
  template <class Visit>
  void for_each_row(const Visit& visit) const {
    for (const Lattice& lattice : lattices) {
      if (lattice.gate == Lattice::kNoGate) {
        lattice.for_each_row([&](uint64_t entry, Lattice::Axis row) { visit(entry, row, lattice.turn()); });
        continue;
      }
      lattice.for_each_made(&gates[lattice.gate], [&](Entries made) {
        for (const uint64_t entry : made) visit(entry, Lattice::kSingle, lattice.turn());
      });
    }
    size_t index = 0;
    for (const auto [turn, end] : stretches) {
      if (has_runs()) {
        for (; index < end; ++index)
          visit(scattered[index], axis_of_run(scattered[index], lasts[index], steps[index]), turn);
      } else {
        for (; index < end; ++index) visit(scattered[index], Lattice::kSingle, turn);
      }
    }
  }
  template <class Visit>
  void for_each_entry(const Visit& visit) const {
    for_each_row([&](uint64_t entry, Lattice::Axis row, uint32_t turn) {
      for (uint32_t index = 0; index < row.count; ++index, entry += row.step()) visit(entry, turn);
    });
  }
  uint64_t entry_count() const {
    uint64_t count = has_runs() ? 0 : scattered.size();
    for (size_t index = 0; index < lasts.size(); ++index)
      count += axis_of_run(scattered[index], lasts[index], steps[index]).count;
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
    ascends = true;
  }

  bool writes() const { return access == Access::Write || access == Access::Update; }
};

}  // namespace belay::simt
