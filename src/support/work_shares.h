#pragma once

#include <atomic>
#include <cstdint>
#include <new>
#include <optional>
#include <vector>

namespace belay {

// Hands out numbered pieces of work. Each thread starts on a stretch of its own, so that threads do not
// contend and the same data meets the same cache in call after call. One that runs out helps the others.
class WorkShares {
 public:
  WorkShares(uint64_t pieces, unsigned count) : shares_(count) {
    for (unsigned i = 0; i < count; ++i) {
      shares_[i].next.store(pieces * i / count, std::memory_order_relaxed);
      shares_[i].end = pieces * (i + 1) / count;
    }
  }

  // `seat` is the thread's place in its team.
  std::optional<uint64_t> claim(unsigned seat) {
    for (size_t i = 0; i < shares_.size(); ++i) {
      Share& share = shares_[(seat + i) % shares_.size()];
      if (share.next.load(std::memory_order_relaxed) >= share.end) continue;
      const uint64_t piece = share.next.fetch_add(1, std::memory_order_relaxed);
      if (piece < share.end) return piece;
    }
    return std::nullopt;
  }

 private:
  struct alignas(std::hardware_destructive_interference_size) Share {
    std::atomic<uint64_t> next;
    uint64_t end;
  };

  std::vector<Share> shares_;
};

}  // namespace belay
