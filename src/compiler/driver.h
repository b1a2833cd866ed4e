#pragma once

#include "compiler/options.h"

namespace belay {

// Does what a command line of bisheng asks, printing what the tools say. Returns the exit status.
int run_driver(const Invocation& invocation);

}  // namespace belay
