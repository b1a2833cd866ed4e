#pragma once

#include <memory>

#include "trace/launch_tracer.h"

namespace belay {

// A tracer for the launch if BELAY_TRACE names a file, or else null. Throws an Error if that cannot be
// written.
std::unique_ptr<LaunchTracer> start_trace(const Launch& launch);

// Adds the finished launch to the file, which is written when the process ends.
void finish_trace(const LaunchTracer& tracer);

}  // namespace belay
