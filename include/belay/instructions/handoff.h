#pragma once

// Signals from one vector core to another. The card keeps them in a workspace, which here only names them.

#include "belay/device/call.h"

namespace belay {

// Each orders all that the core did before it, or does after it.
void give_handoff(const Call& call, const void* workspace, int32_t core, int32_t event);
void take_handoff(const Call& call, const void* workspace, int32_t core, int32_t event);

// One group of cores waits for all of another, round after round. Each core has an index within its group.
struct CoreGroups {
  const void* workspace;
  uint32_t arriving, waiting;
};
void arrive(const Call& call, const CoreGroups& groups, uint32_t index);
void await_arrivals(const Call& call, const CoreGroups& groups, uint32_t index);

// The cores take turns in the order of their indices, round after round.
void wait_for_turn(const Call& call, const void* workspace);
void pass_turn(const Call& call, const void* workspace);

}  // namespace belay
