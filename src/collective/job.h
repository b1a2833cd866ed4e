#pragma once

// The job that started this process, and its named groups. The first call joins it.

#include "collective/group.h"
#include "collective/remote_memory.h"

namespace belay {

constexpr const char* kWorldGroup = "hccl_world_group";

std::shared_ptr<Group> find_group(const std::string& name);
void create_group(const std::string& name, std::span<const int> world_ranks);
void destroy_group(const std::string& name);

int server_of(int world_rank);
RemoteMemory& remote_memory();

}  // namespace belay
