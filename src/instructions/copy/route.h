#pragma once

#include <optional>

#include "device/issue.h"

namespace belay {

// The pipe that moves data between two memories. None if the copy is not to be made: either no pipe joins them,
// which is reported, or it is the other kind of core's work, which mixed kernels skip.
std::optional<Pipe> pipe_between(const Call& call, const Region& dst, const Region& src);

// Issues a copy on `pipe`, atomically if it is a store to global memory and the core is in that mode.
void issue_transfer(const Call& call, Pipe pipe, const Operand& destination, const Operand& source);

}  // namespace belay
