#pragma once

#include <optional>

#include "device/issue.h"

namespace belay {

// The pipe that moves data between two memories. None if the copy is not to be made: either no pipe joins
// them, which is reported, or it is the other kind of core's work, which mixed kernels skip.
std::optional<Pipe> pipe_between(const Call& call, const Region& dst, const Region& src);

// The place that `region` has in the calling core's memory, in the memory of another core of its block.
Region region_in(const Core& other, const Region& region);

// Where a copy really lands. On a 950 a vector core fills its cube core's L1, and a cube core its first
// vector core's UB.
Region landing_of(const Call& call, const Region& dst, const Region& src);
// From now on this vector core does its own cube work, and so uses an L1 of its own.
void stand_in_for_cube(Core& core);

// Issues a copy on `pipe`, atomically if it is a store to global memory and the core is in that mode.
void issue_transfer(const Call& call, Pipe pipe, const Operand& destination, const Operand& source);

}  // namespace belay
