#pragma once

#include <atomic>
#include <cstdint>
#include <new>
#include <optional>
#include <vector>

namespace belay {

// Hands out a launch's blocks. Each thread starts on a stretch of its own, so that threads do not contend and
// the same data meets the same cache in launch after launch. One that runs out helps the others.
class BlockShares {
 public:
  BlockShares(uint64_t blocks, unsigned count) : shares_(count) {
    for (unsigned i = 0; i < count; ++i) {
      shares_[i].next.store(blocks * i / count, std::memory_order_relaxed);
      shares_[i].end = blocks * (i + 1) / count;
    }
  }

  // `seat` is the thread's place in its team.
  std::optional<uint32_t> claim(unsigned seat) {
    for (size_t i = 0; i < shares_.size(); ++i) {
      Share& share = shares_[(seat + i) % shares_.size()];
      if (share.next.load(std::memory_order_relaxed) >= share.end) continue;
      const uint64_t block = share.next.fetch_add(1, std::memory_order_relaxed);
      if (block < share.end) return block;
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
