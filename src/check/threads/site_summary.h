#pragma once

#include <array>

#include "check/threads/site_history.h"

namespace belay::simt {

// What one site has touched during a SIMT function, for the observers that look for races with pipes and
// other cores. Rows at equal distances take no more room than one. Of scattered accesses only the first are
// kept.
class SiteSummary {
 public:
  // UB, or one allocation.
  struct Memory {
    std::byte* begin;
    Space space;

    bool operator==(const Memory&) const = default;
  };

  // Of a launch with many blocks, only the first keep scattered accesses.
  void reset(uint32_t block) {
    keeps_scattered_ = block < kMostSampledBlocks;
    pieces_.clear();
    scattered_count_ = 0;
  }
  bool is_empty() const { return pieces_.empty() && scattered_count_ == 0; }
  bool is_full() const { return pieces_.size() + scattered_count_ == kMostPieces; }
  bool takes_scattered() const { return keeps_scattered_ && !is_full(); }

  void add(const Lattice& lattice, uint64_t bytes, Memory memory);
  // Entries that follow no rule.
  void add(std::span<const uint64_t> entries, uint64_t bytes, Memory memory);
  void add(const RunLog& runs, size_t count, const LogSpan& span, uint64_t bytes, Memory memory);
  // Shows the accesses in `space` to the observers, as instructions of the vector pipe.
  void announce(const Call& call, Access access, Space space) const;

 private:
  struct Piece {
    std::byte* begin;
    uint64_t run, stride, count;
    Memory memory;
  };

  static constexpr size_t kMostPieces = 16, kMostSampledBlocks = 128;

  static bool absorb(Piece& last, const Piece& next);
  void add(const Piece& next);

  std::vector<Piece> pieces_;
  bool keeps_scattered_ = true;
  // Single accesses to one memory, which observers take sooner all at once.
  Piece scattered_{};
  size_t scattered_count_ = 0;
  std::array<int64_t, kMostPieces> offsets_;
};

}  // namespace belay::simt
