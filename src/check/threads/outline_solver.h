#pragma once

#include <vector>

#include "check/threads/lattice.h"

namespace belay::simt {

// Works out from a few samples what a box of threads will touch at a step's regular sites.
class OutlineSolver {
 public:
  struct Accesses {
    uint64_t site;
    std::byte* base;
    Lattice lattice;
  };

  // Returns false if an integer wraps, or if the threads and rounds that make some access do not form a box.
  bool solve(const Outline& outline, const Box& threads, Probe probe, uint32_t turn);
  // Of the sites that some thread reaches.
  std::span<const Accesses> accesses() const { return accesses_; }

 private:
  // The three of a thread's index, and then its loops.
  static constexpr int kAxes = 3 + kDeepestLoop;
  using Point = std::array<int64_t, kAxes>;

  // Offsets from the box's first thread in its first round. Both ends are included.
  struct Domain {
    Point low{}, high{};

    bool is_empty() const { return high[0] < low[0]; }
    void make_empty() { high[0] = low[0] - 1; }
  };

  struct Term {
    int64_t origin;
    Point slopes;
  };

  const int64_t* sample(const Point& point);
  bool find_slopes(const Outline& outline);
  bool find_domain(uint64_t loops, std::span<const Condition> conditions, Domain& domain);
  int64_t value_at(const Term& term, const Point& point) const;
  std::pair<int64_t, int64_t> extremes(const Term& term, const Domain& domain) const;
  void limit_rounds(const Term& term, int axis, Domain& domain) const;
  bool cut(const Term& term, Domain& domain) const;
  bool add_accesses(const RegularSite& site, const Domain& domain, uint32_t turn);
  bool is_linear_at_corners();

  const Box* threads_ = nullptr;
  const Probe* probe_ = nullptr;
  int axes_ = 0;  // Nothing moves along the rest.
  Point far_{};   // The last thread, in the last round of the longest loops.
  std::vector<uint64_t> sample_;
  std::vector<Term> terms_;
  std::vector<Accesses> accesses_;
};

}  // namespace belay::simt
