#pragma once

#include "belay/device/region.h"

namespace belay {

// On the card, copies run while the vector unit computes. Here they take turns, so register code fetches the
// global memory that the next copies will probably touch while it works on a tile.
class Lookahead {
 public:
  // Guesses that the next copy to or from this tile lies as far on as this one does from the last.
  void note_copy(Extent tile, const std::byte* global);

  // `address` is in UB.
  template <int bytes>
  BELAY_API void fetch_for(const volatile void* address) const {
    const auto at = reinterpret_cast<uintptr_t>(address);
    const uintptr_t next = at + distances_[at / kPageBytes % kPages];
#pragma unroll
    for (int line = 0; line + kLineBytes <= bytes; line += kLineBytes) {
      __builtin_prefetch(reinterpret_cast<const void*>(next + line), 0, 2);
    }
  }

 private:
  static constexpr int kLineBytes = 64, kPageBytes = 1024, kPages = 256;

  // From each page of UB to the guess, and to the latest copy.
  uintptr_t distances_[kPages] = {};
  uintptr_t latest_[kPages] = {};
};

}  // namespace belay
