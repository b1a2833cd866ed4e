#pragma once

#include <algorithm>

#include "belay/device/region.h"

namespace belay {

// What fresh memory holds: NaN in every floating format, and -1.
constexpr std::byte kPoison{0xff};

// The real memory behind one core's UB, L1 and L0 buffers. It is reused from core to core, so that it stays
// in the host's cache; only what a core wrote is poisoned again for the next.
class LocalMemories {
 public:
  LocalMemories();
  ~LocalMemories();
  LocalMemories(const LocalMemories&) = delete;
  LocalMemories& operator=(const LocalMemories&) = delete;

  std::byte* base() const { return base_; }
  std::byte* base_of(Space space) const { return base_ + static_cast<int>(space) * kLocalWindowBytes; }

  // Poisons what the last core wrote, and whatever of this chip's memories of that kind has never been.
  void refresh(const Chip& chip, CoreKind kind);

  void note_write(Extent written) {
    const uint64_t offset = written.begin - base_;
    if (offset >= kLocalSpaceCount * kLocalWindowBytes) return;
    Dirty& dirty = dirty_[offset / kLocalWindowBytes];
    const uint64_t begin = offset % kLocalWindowBytes;
    dirty.begin = std::min(dirty.begin, begin);
    dirty.end = std::max(dirty.end, std::min(begin + written.size(), kLocalWindowBytes));
  }

 private:
  struct Dirty {
    uint64_t begin = kLocalWindowBytes;
    uint64_t end = 0;
  };

  std::byte* base_;
  Dirty dirty_[kLocalSpaceCount];
  uint32_t poisoned_bytes_[kLocalSpaceCount] = {};
};

}  // namespace belay
