#include "instructions/vector/registers.h"

#include "belay/instructions/coverage.h"
#include "device/fault.h"

namespace belay {

LaneMask leading_lanes(uint64_t count) {
  LaneMask mask{};
  for (uint64_t& word : mask.words) {
    word = count >= 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1;
    count -= std::min<uint64_t>(count, 64);
  }
  return mask;
}

ControlRegister& control_register(const Call& call) { return vector_registers(call).control; }

LaneMask vector_mask(const Call& call) { return vector_registers(call).mask; }

// The register has 128 bits. Guess: 8-bit elements, of which a repeat has 256, use them twice.
void set_vector_mask(const Call& call, uint64_t high, uint64_t low) {
  vector_registers(call).mask = {{low, high, low, high}};
}

void set_leading_lanes(const Call& call, int64_t lanes) {
  if (require(call, lanes >= 0, "the mask is {}, and must not be negative", lanes))
    vector_registers(call).mask = leading_lanes(lanes);
}

void set_counter_mode(const Call& call, bool counts) { vector_registers(call).set_counting(counts); }

}  // namespace belay
