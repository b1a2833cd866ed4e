#pragma once

#include <sys/types.h>

#include <vector>

#include "collective/descriptor.h"
#include "collective/transport.h"

namespace belay {

// What the ranks on one host have after meeting.
struct HostJob {
  Descriptor shared_file;        // Anonymous and zeroed. It goes with the last process that has it open.
  std::vector<pid_t> processes;  // By rank.
};

// Meets at an abstract Unix socket, which leaves no file behind. Only the same user's processes are heard.
HostJob meet_on_host(uint64_t job, int rank, int size, uint64_t shared_bytes, Seconds timeout);

// Opens a file that another process of this user has open.
Descriptor open_in_process(pid_t process, int descriptor);

}  // namespace belay
