#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "device/thread_observer.h"

namespace belay::simt {

inline std::byte* address_in(uint64_t entry) { return reinterpret_cast<std::byte*>(entry & kAddressMask); }
inline uint32_t rank_in(uint64_t entry) { return (entry & ~kRefused) >> kRankShift; }

// Entries of a site's log that nested loops lay out, such as neighbouring threads on neighbouring elements.
class Lattice {
 public:
  struct Axis {
    int64_t stride;
    int32_t ranks;  // From each entry's thread to the next's.
    uint32_t count;

    // From each entry to the next.
    uint64_t step() const { return stride + (static_cast<uint64_t>(ranks) << kRankShift); }
    bool operator==(const Axis&) const = default;
  };
  static constexpr Axis kSingle{0, 0, 1};

  static constexpr uint32_t kNoGate = UINT32_MAX;

  // If not all of its threads made their accesses, where a history keeps the flags that say which did.
  uint32_t gate = kNoGate;

  Lattice(uint64_t first, uint32_t turn) : first_(first), turn_(turn) {}

  // Wraps it in a loop. One thread that keeps to one place counts once.
  void repeat(Axis axis) {
    if (axis.count > 1 && (axis.stride != 0 || axis.ranks != 0)) axes_[depth_++] = axis;
  }

  uint64_t first() const { return first_; }
  // Counts the block's steps.
  uint32_t turn() const { return turn_; }
  std::span<const Axis> axes() const { return {axes_.data(), depth_}; }

  uint64_t size() const {
    uint64_t entries = 1;
    for (const Axis& axis : axes()) entries *= axis.count;
    return entries;
  }

  Extent hull(uint64_t bytes) const {
    uint64_t lowest = first_ & kAddressMask, highest = lowest;
    for (const Axis& axis : axes()) {
      const int64_t reach = axis.stride * (axis.count - 1);
      lowest += std::min<int64_t>(reach, 0);
      highest += std::max<int64_t>(reach, 0);
    }
    return {reinterpret_cast<std::byte*>(lowest), reinterpret_cast<std::byte*>(highest + bytes)};
  }

  // The same threads in the same pattern, perhaps elsewhere.
  bool is_like(const Lattice& other) const {
    return rank_in(first_) == rank_in(other.first_) && std::ranges::equal(axes(), other.axes());
  }

  // The same addresses from the lowest up, with the shortest stride innermost. Ranks are lost.
  Lattice ascending() const {
    Lattice sorted(reinterpret_cast<uint64_t>(hull(0).begin), turn_);
    for (const Axis& axis : axes()) {
      uint32_t place = sorted.depth_++;
      for (; place > 0 && sorted.axes_[place - 1].stride > std::abs(axis.stride); --place)
        sorted.axes_[place] = sorted.axes_[place - 1];
      sorted.axes_[place] = {std::abs(axis.stride), 0, axis.count};
    }
    return sorted;
  }

  // Takes out the axes along which one thread goes through memory without a gap, and adds them to `bytes`.
  Lattice without_own_rows(uint64_t& bytes) const {
    Lattice rest(first_, turn_);
    rest.gate = gate;
    for (const Axis& axis : axes()) {
      if (axis.ranks != 0 || static_cast<uint64_t>(std::abs(axis.stride)) > bytes) {
        rest.repeat(axis);
        continue;
      }
      const int64_t reach = axis.stride * (axis.count - 1);
      rest.first_ += std::min<int64_t>(reach, 0);
      bytes += std::abs(reach);
    }
    return rest;
  }

  // Whether accesses of `bytes` are sure to share none.
  bool never_repeats(int64_t bytes) const {
    if (depth_ == 1) return std::abs(axes_[0].stride) >= bytes;
    const Lattice sorted = ascending();
    return std::ranges::all_of(sorted.axes(), [&](const Axis& axis) {
      return axis.stride >= std::exchange(bytes, bytes + axis.stride * (axis.count - 1));
    });
  }

  // Visits the first entry of each row, with the innermost axis.
  template <class Visit>
  void for_each_row(const Visit& visit) const {
    for_each_start(std::min(1U, depth_), [&](uint64_t entry) {
      visit(entry, depth_ == 0 ? kSingle : axes_[0]);
      return true;
    });
  }

  // Visits, some at a time, the entries whose thread's flag is 1.
  template <class Visit>
  void for_each_made(const uint8_t* flags, const Visit& visit) const {
    std::array<uint64_t, kMostThreads> made;
    size_t count = 0;
    for_each_row([&](uint64_t entry, Axis row) {
      if (count + row.count > made.size()) visit(std::span(made).first(std::exchange(count, 0)));
      size_t length = count;
      for (uint32_t index = 0; index < row.count; ++index, entry += row.step()) {
        made[length] = entry;
        length += flags[entry >> kRankShift];
      }
      count = length;
    });
    visit(std::span(made).first(count));
  }

  // Visits the first entry of each part that the innermost `skipped` axes make, while `visit` returns true.
  template <class Visit>
  void for_each_start(uint32_t skipped, const Visit& visit) const {
    std::array<uint32_t, kMostAxes> indices{};
    for (uint64_t entry = first_; visit(entry);) {
      uint32_t level = skipped;
      for (; level < depth_ && ++indices[level] == axes_[level].count; ++level)
        entry -= axes_[level].step() * (std::exchange(indices[level], 0) - 1);
      if (level == depth_) return;
      entry += axes_[level].step();
    }
  }

 private:
  // A thread's index and loops, an unrolled loop, and one to spare for a pair of sites.
  static constexpr int kMostAxes = 3 + kDeepestLoop + 2;

  uint64_t first_;
  uint32_t turn_;
  uint32_t depth_ = 0;
  std::array<Axis, kMostAxes> axes_;  // Innermost first.
};

// Of a run in a RunLog.
inline Lattice::Axis axis_of_run(uint64_t first, uint64_t last, int64_t step) {
  if (step == 0) return Lattice::kSingle;
  const int64_t steps = (address_in(last) - address_in(first)) / step;
  return {step, 0, static_cast<uint32_t>(std::min<int64_t>(steps + 1, UINT32_MAX))};
}

inline Lattice lattice_of_run(const RunLog& runs, size_t index, uint32_t turn) {
  Lattice run(runs.firsts[index], turn);
  run.repeat(axis_of_run(runs.firsts[index], runs.lasts[index], runs.steps[index]));
  return run;
}

}  // namespace belay::simt
