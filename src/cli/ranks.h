#pragma once

#include "support/process.h"

namespace belay {

// Runs `size` copies of a command as the ranks of one job, with the variables and the rank table that the
// vendor's tools and PyTorch look for. Returns the status of the lowest rank that fails.
int run_ranks(const Command& command, int size);

}  // namespace belay
