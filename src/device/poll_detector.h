#pragma once

#include <cstdint>

namespace belay {

// Notices a core that keeps reading one place in global memory and writes nothing: it is probably waiting
// for another core, which may share its thread.
class PollDetector {
 public:
  // Returns whether it is time to let other cores run.
  bool note_read(const void* address) {
    if (address == watched_) return ++repeats_ % kRepeatsPerYield == 0;
    if (++other_reads_ % kReadsPerGuess == 1) {
      watched_ = address;
      repeats_ = 0;
    }
    return false;
  }

  void note_write() {
    repeats_ = 0;
    wrote_ = true;
  }

  // Whether the core wrote since this was last asked.
  bool take_progress() {
    const bool wrote = wrote_;
    wrote_ = false;
    return wrote;
  }

 private:
  static constexpr uint32_t kRepeatsPerYield = 16;
  // Long enough for a loop over every core's flag to come round that often.
  static constexpr uint32_t kReadsPerGuess = 2048;

  const void* watched_ = nullptr;
  uint32_t repeats_ = 0;
  uint32_t other_reads_ = 0;
  bool wrote_ = false;
};

}  // namespace belay
