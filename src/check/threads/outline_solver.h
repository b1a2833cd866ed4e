#pragma once

#include <vector>

#include "check/threads/lattice.h"

namespace belay::simt {

// Works out from a few samples what a box of threads will touch at a step's regular sites.
class OutlineSolver {
 public:
  struct Accesses {
    Accesses(uint64_t site, std::byte* base, uint64_t first, uint32_t turn)
        : site(site), base(base), lattice(first, turn) {}
    uint64_t site;
    std::byte* base;
    Lattice lattice;
  };

  // Returns false if an integer wraps, or if the threads and rounds that make some access do not form a box.
  bool solve(const Outline& outline, const Box& threads, Probe probe, uint32_t turn);
  // Of the sites that some thread reaches.
  std::span<const Accesses> accesses() const { return accesses_; }

 private:
  template <int kAxes>
  class Search;

  static constexpr int kMostAxes = 3 + kDeepestLoop;
  struct Term {
    int64_t origin;
    std::array<int64_t, kMostAxes> slopes;
  };

  // They keep their room from one step to the next.
  std::vector<uint64_t> sample_;
  std::vector<Term> terms_;
  std::vector<Accesses> accesses_;
};

}  // namespace belay::simt
