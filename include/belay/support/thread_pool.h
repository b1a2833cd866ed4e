#pragma once

#include <cstdint>

#include "belay/support/function_ref.h"

namespace belay {

// Calls `work(team_size, seat)` on this thread, which has seat 0, and on idle pool threads: `max_threads` in
// all at most.
//
// The work must be shared out on demand: a pool thread that has not begun by the time that this thread's
// call returns never does. Until then, every member of the team can be counted on to arrive.
void run_as_team(unsigned max_threads, FunctionRef<void(unsigned team_size, unsigned seat)> work);

// Calls `work(i)` for each i below `count`, on up to BELAY_THREADS threads. It must not throw.
void parallel_for(uint64_t count, FunctionRef<void(uint64_t index)> work);

}  // namespace belay
