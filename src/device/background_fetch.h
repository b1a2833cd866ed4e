#pragma once

#include <cstddef>
#include <cstdint>

namespace belay {

// The card copies a tile in while its scalar unit goes on to the queues and flags. Here each of those steps
// asks the host's cache for a little more of the latest two tiles, so that its own time is hidden too. The
// host drops most of what is asked for all at once.
class BackgroundFetch {
 public:
  void start(const std::byte* tile, uint64_t bytes) {
    next_[0] = next_[1];
    next_[1] = reinterpret_cast<uintptr_t>(tile);
    steps_left_ = bytes / kStepBytes;
  }
  void stop() { steps_left_ = 0; }

  __attribute__((always_inline)) void step() {
    if (steps_left_ == 0) return;
    --steps_left_;
#pragma unroll
    for (uintptr_t& next : next_) {
#pragma unroll
      for (unsigned line = 0; line < kStepBytes; line += kLineBytes)
        __builtin_prefetch(reinterpret_cast<const void*>(next + line));
      next += kStepBytes;
    }
  }

 private:
  static constexpr unsigned kLineBytes = 64, kStepBytes = 768;

  uintptr_t next_[2] = {};
  uint64_t steps_left_ = 0;
};

}  // namespace belay
