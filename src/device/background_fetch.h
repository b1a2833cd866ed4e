#pragma once

#include <cstddef>
#include <cstdint>

namespace belay {

// The card copies a tile in while its scalar unit goes on to the queues and flags. Here each of those steps
// asks the host's cache for a little more of the latest two tiles, so that its own time is hidden too. The
// host drops most of what is asked for all at once, so a step asks for about as much as it has time for.
class BackgroundFetch {
 public:
  // Bytes of each tile, during a signal or a wait, and during an instruction.
  static constexpr unsigned kShortStep = 384, kLongStep = 1152;

  __attribute__((always_inline)) void start(const std::byte* tile, uint64_t bytes) {
    if (bytes < kHeadBytes) return;
    tiles_[0] = tiles_[1];
    tiles_[1] = reinterpret_cast<uintptr_t>(tile);
    fetch<kHeadBytes>(tiles_[1]);
    done_ = kHeadBytes;
    wanted_ = bytes;
  }
  void stop() { wanted_ = 0; }

  template <unsigned kBytes>
  __attribute__((always_inline)) void step() {
    const uint64_t done = done_;
    if (done >= wanted_) return;
    done_ = done + kBytes;
    fetch<kBytes>(tiles_[0] + done);
    fetch<kBytes>(tiles_[1] + done);
  }

 private:
  static constexpr unsigned kLineBytes = 64, kHeadBytes = 2048;

  template <unsigned kBytes>
  __attribute__((always_inline)) static void fetch(uintptr_t address) {
#pragma unroll
    for (unsigned line = 0; line < kBytes; line += kLineBytes)
      __builtin_prefetch(reinterpret_cast<const void*>(address + line));
  }

  uintptr_t tiles_[2] = {};
  uint64_t done_ = 0, wanted_ = 0;
};

}  // namespace belay
