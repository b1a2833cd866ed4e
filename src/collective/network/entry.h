#pragma once

#include "collective/meeting.h"

// The one function of libbelay_network.so. The caller owns the result.
extern "C" belay::Transport* belay_join_network(const belay::Meeting& meeting, int rank, int size,
                                                belay::Seconds timeout);
