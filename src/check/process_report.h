#pragma once

#include <span>
#include <string>

#include "check/launch_fault.h"

namespace belay {

// Throws an Error if the suppression file or the report's path is unusable. Call it before a launch.
void prepare_process_report();

// Counts a launch, and prints and records its faults, apart from repeats and those suppressed. Returns the
// text of its errors. If there is any, the process will end with status 66 unless it fails anyway.
std::string report_launch(const char* kernel, bool was_checked, std::span<const LaunchFault> faults);

}  // namespace belay
