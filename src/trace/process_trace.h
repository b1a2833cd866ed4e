#pragma once

#include <memory>

#include "trace/launch_tracer.h"

namespace belay {

// Traces the launches from now on, into `file` unless an earlier call named one. Null ends that. With
// BELAY_TRACE, which traces every launch, it has no effect.
void trace_launches(const char* file);

// A tracer for the launch if it is to be traced, or else null. Throws an Error if the file cannot be written.
std::unique_ptr<LaunchTracer> start_trace(const Launch& launch);

// Adds the finished launch to the file, which is written when the process ends.
void finish_trace(const LaunchTracer& tracer);

}  // namespace belay
