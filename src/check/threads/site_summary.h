#pragma once

#include "check/threads/site_history.h"

namespace belay::simt {

// What one site has touched during a SIMT function, for the observers that look for races with pipes and
// other cores. Rows at equal distances take no more room than one. Of scattered accesses only the first are
// kept.
class SiteSummary {
 public:
  void clear() { pieces_.clear(); }
  bool is_full() const { return pieces_.size() == kMostPieces; }

  void add(const Progression& progression, Extent touched, uint64_t bytes, Space space);
  // Shows the accesses in `space` to the observers, as instructions of the vector pipe.
  void announce(const Call& call, Access access, Space space) const;

 private:
  struct Piece {
    std::byte* begin;
    uint64_t run, stride, count;
    Space space;
  };

  static constexpr size_t kMostPieces = 16;

  static bool absorb(Piece& last, const Piece& next);

  std::vector<Piece> pieces_;
};

}  // namespace belay::simt
