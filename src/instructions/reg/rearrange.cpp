#include "belay/instructions/reg/rearrange.h"

#include <array>
#include <numeric>

namespace belay::reg {
namespace {

// Calls `use` with the unsigned type of 1, 2 or 4 bytes, and the number of them in a register.
template <class Use>
void with_lane_type(unsigned bytes, const Use& use) {
  if (bytes == 1) return use.template operator()<uint8_t>(kRegisterBytes);
  if (bytes == 2) return use.template operator()<uint16_t>(kRegisterBytes / 2);
  use.template operator()<uint32_t>(kRegisterBytes / 4);
}

}  // namespace

uint32_t squeeze_lanes(void* out, const void* in, unsigned lane_bytes, const LaneMask& on) {
  uint32_t kept = 0;
  with_lane_type(lane_bytes, [&]<class T>(unsigned lanes) {
    for (unsigned i = 0; i < lanes; ++i) {
      static_cast<T*>(out)[kept] = on[i] ? static_cast<const T*>(in)[i] : 0;
      kept += on[i];
    }
  });
  return kept * lane_bytes;
}

void rank_lanes(void* out, unsigned lane_bytes, const LaneMask& on) {
  with_lane_type(lane_bytes, [&]<class T>(unsigned lanes) {
    T before = 0;
    for (unsigned i = 0; i < lanes; before += on[i++]) static_cast<T*>(out)[i] = before;
  });
}

void permute_lanes(void* out, const void* in, const void* indices, unsigned lane_bytes) {
  with_lane_type(lane_bytes, [&]<class T>(unsigned lanes) {
    for (unsigned i = 0; i < lanes; ++i) {
      static_cast<T*>(out)[i] = static_cast<const T*>(in)[static_cast<const T*>(indices)[i] & (lanes - 1)];
    }
  });
}

void count_bytes(void* counters, const void* bytes, const LaneMask& on, unsigned first, bool cumulative) {
  std::array<uint16_t, 256> counts{};
  for (unsigned i = 0; i < kRegisterBytes; ++i) counts[static_cast<const uint8_t*>(bytes)[i]] += on[i];
  if (cumulative) std::partial_sum(counts.begin(), counts.end(), counts.begin());
  for (unsigned i = 0; i < kRegisterBytes / 2; ++i) static_cast<uint16_t*>(counters)[i] += counts[first + i];
}

}  // namespace belay::reg
