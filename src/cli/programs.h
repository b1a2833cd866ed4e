#pragma once

#include "support/process.h"

namespace belay {

// Runs the user's program and returns its status. Says so if a signal ends it, as a shell would.
int run_program(const Command& command);

// Runs `size` copies of a command as the ranks of one job, with the variables and the rank table that the
// vendor's tools and PyTorch look for. Returns the status of the lowest rank that fails.
int run_ranks(const Command& command, int size);

}  // namespace belay
