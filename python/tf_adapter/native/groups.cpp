// What hccl.manage.api calls.

#include "collective/job.h"
#include "collective/meeting.h"
#include "runtime/status.h"

namespace belay {

extern "C" int belay_create_group(const char* name, int size, const int* ranks) {
  return status_of("create_group", [&] { create_group(name, std::span(ranks, size)); });
}

extern "C" int belay_destroy_group(const char* name) {
  return status_of("destroy_group", [&] { destroy_group(name); });
}

// Gives the group's size, the caller's rank in it, and each member's world rank and server.
extern "C" int belay_describe_group(const char* name, int* size, int* rank, int members[kMaxRanks],
                                    int servers[kMaxRanks]) {
  return status_of("hccl", [&] {
    const auto group = find_group(name);
    *size = group->size();
    *rank = group->rank();
    for (int i = 0; i < group->size(); ++i) servers[i] = server_of(members[i] = group->world_rank(i));
  });
}

}  // namespace belay
