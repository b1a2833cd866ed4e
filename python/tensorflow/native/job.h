#pragma once

#include "collective/group.h"
#include "collective/remote_memory.h"

namespace belay::hcom {

// The first use of either joins the job that started this process.
std::shared_ptr<Group> find_group(const std::string& name);
RemoteMemory& remote_memory();

}  // namespace belay::hcom
