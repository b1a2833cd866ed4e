// The process's place in its job, and its named groups. hccl.manage.api calls the C functions.

#include "job.h"

#include <algorithm>

#include "collective/cluster.h"
#include "runtime/status.h"

namespace belay::hcom {
namespace {

constexpr std::string_view kWorld = "hccl_world_group";
constexpr size_t kMaxNameBytes = 127;

struct Job {
  Membership membership = membership_from_environment();
  std::shared_ptr<Group> world =
      std::make_shared<Group>(join(membership.cluster.meeting, membership.rank,
                                   static_cast<int>(membership.cluster.server_of_rank.size())));
  RemoteMemory remote{world};
  std::mutex mutex;
  std::map<std::string, std::shared_ptr<Group>> groups{{std::string(kWorld), world}};
};

// Never destroyed: TensorFlow's threads may be in a collective at exit.
Job& job() {
  static Job* const instance = new Job;
  return *instance;
}

}  // namespace

std::shared_ptr<Group> find_group(const std::string& name) {
  const std::lock_guard lock(job().mutex);
  const auto found = job().groups.find(name);
  if (found == job().groups.end()) throw Error("this rank is in no group named '{}'", name);
  return found->second;
}

RemoteMemory& remote_memory() { return job().remote; }

extern "C" int belay_create_group(const char* name, int size, const int* ranks) {
  return status_of("create_group", [&] {
    const std::string_view text = name;
    if (text.empty() || text.size() > kMaxNameBytes)
      throw Error("a group's name has 1 to {} bytes", kMaxNameBytes);
    auto group = std::make_shared<Group>(*job().world, std::span(ranks, size), text);
    const std::lock_guard lock(job().mutex);
    if (!job().groups.emplace(text, std::move(group)).second)
      throw Error("the group '{}' exists already", text);
  });
}

extern "C" int belay_destroy_group(const char* name) {
  return status_of("destroy_group", [&] {
    if (find_group(name) == job().world) throw Error("{} cannot be destroyed", kWorld);
    const std::lock_guard lock(job().mutex);
    job().groups.erase(name);
  });
}

// Gives the group's size, the caller's rank in it, and each member's world rank and server.
extern "C" int belay_describe_group(const char* name, int* size, int* rank, int members[kMaxRanks],
                                    int servers[kMaxRanks]) {
  return status_of("hccl", [&] {
    const auto group = find_group(name);
    *size = group->size();
    *rank = group->rank();
    for (int i = 0; i < group->size(); ++i) {
      members[i] = group->world_rank(i);
      servers[i] = job().membership.cluster.server_of_rank[members[i]];
    }
  });
}

}  // namespace belay::hcom
