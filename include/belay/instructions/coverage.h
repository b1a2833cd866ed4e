#pragma once

// Which elements a vector instruction works on, as its caller says it. The library resolves that against
// the core's mask registers.

#include <type_traits>

#include "belay/device/call.h"
#include "belay/device/footprint.h"

namespace belay {

// The `mask` parameter of a repeat form: a number of leading lanes, or an array with a bit for each lane.
struct MaskArgument {
  BELAY_API MaskArgument(uint64_t lanes) : lanes(lanes) {}
  template <class Word, class = std::enable_if_t<std::is_same_v<Word, uint64_t>>>
  BELAY_API MaskArgument(const Word* bits) : bits(bits) {}

  uint64_t lanes = 0;
  const uint64_t* bits = nullptr;
};

struct Coverage {
  enum class Form : uint8_t {
    Count,    // The first `count` elements, whatever the strides.
    Mask,     // `count` repeats under `mask`, which is left in the register.
    Register  // `count` repeats under the mask that is in the register.
  };

  Form form;
  int64_t count;
  MaskArgument mask = 0;
};

BELAY_API Coverage counted(int64_t count) { return {Coverage::Form::Count, count}; }

// In counter mode the mask is the number of elements, and `times` is ignored.
template <bool sets_mask = true>
BELAY_API Coverage repeated(MaskArgument mask, int64_t times) {
  return {sets_mask ? Coverage::Form::Mask : Coverage::Form::Register, times, mask};
}

// Distances in blocks: between the blocks of one repeat, and between repeats.
struct Strides {
  uint16_t block = 1;
  uint16_t repeat = 8;
};

LaneMask vector_mask(const Call& call);
void set_vector_mask(const Call& call, uint64_t high, uint64_t low);
void set_leading_lanes(const Call& call, int64_t lanes);
void set_counter_mode(const Call& call, bool counts);

}  // namespace belay
