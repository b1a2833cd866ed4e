#pragma once

#include "device/issue.h"
#include "numerics/rearrange.h"

namespace belay {

// The bytes that one side of a rearrangement touches, in address order and each once, which makes them far
// cheaper to check than in the order of the copy.
Footprint destination_of(const Rearrangement& layout);
Footprint source_of(const Rearrangement& layout);

void issue_rearrangement(const Call& call, Pipe pipe, const Region& dst, const Region& src,
                         const Rearrangement& layout, unsigned src_alignment = kBlockBytes);

}  // namespace belay
