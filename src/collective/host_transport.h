#pragma once

#include "collective/transport.h"

namespace belay {

// The transport between ranks on one host, threads or processes. A message only says where its data is, and
// the receiver reads it from there.
std::shared_ptr<Transport> join_on_host(uint64_t job, int rank, int size, Seconds timeout);

}  // namespace belay
