#pragma once

// Signals from one vector core to another. The card keeps them in a workspace, which here only names them.

#include "belay/device/call.h"

namespace belay {

// Each orders all that the core did before it, or does after it.
void give_handoff(const Call& call, const void* workspace, int32_t core, int32_t event);
void take_handoff(const Call& call, const void* workspace, int32_t core, int32_t event);

// The cores take turns in the order of their indices, round after round.
void wait_for_turn(const Call& call, const void* workspace);
void pass_turn(const Call& call, const void* workspace);

}  // namespace belay
