#pragma once

#include "belay/device/call.h"
#include "belay/numerics/loops.h"

namespace belay {

// What Cast does to each element, as the core's registers stand. False, after a report, if it does nothing.
// Not for int32_t to half, which is scaled.
Loop cast_loop(const Call& call, uint8_t mode, ElementType to, ElementType from);

}  // namespace belay
