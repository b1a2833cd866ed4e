#pragma once

#include <netdb.h>

#include "collective/meeting.h"

namespace belay {

using SocketAddress = std::unique_ptr<addrinfo, decltype(&freeaddrinfo)>;

// Returns rank 0's address once a running interface leads to it. UCX uses only the interfaces that run when
// it starts, and one that has just come up, as in a new container, takes up to a second. Sends nothing there.
SocketAddress await_route(const Meeting& meeting, Seconds timeout);

}  // namespace belay
