#pragma once

#include <span>

#include "graph/schedule.h"

namespace belay {

// Runs the node's EagerExecuteOp on the stream, and waits for it. The operator allocates its outputs: they go
// into the node's call, and their memory into `owners`.
void execute_custom(ScheduledNode& node, std::span<std::shared_ptr<void>> owners, void* stream);

// Leaves the outputs as they are if the operator has no way to infer them.
void infer_custom(ScheduledNode& node);

}  // namespace belay
