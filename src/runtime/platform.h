#pragma once

#include "belay/device/chip.h"

namespace belay {

// The chip that every device is: see register_architecture().
const Chip& current_chip();

// The chip to run a kernel built for `arch` on. Throws an Error if BELAY_SOC asks for one that cannot.
const Chip& chip_for(Arch arch);

// Typical of the family: cards with the same chip differ.
uint64_t global_memory_bytes(const Chip& chip);
uint64_t l2_cache_bytes(const Chip& chip);

}  // namespace belay
