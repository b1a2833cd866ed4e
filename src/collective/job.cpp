#include "collective/job.h"

#include "collective/cluster.h"
#include "support/error.h"

namespace belay {
namespace {

constexpr size_t kMaxNameBytes = 127;

struct Job {
  Membership membership = membership_from_environment();
  std::shared_ptr<Group> world =
      std::make_shared<Group>(join(membership.cluster.meeting, membership.rank,
                                   static_cast<int>(membership.cluster.server_of_rank.size())));
  RemoteMemory remote{world};
  std::mutex mutex;
  std::map<std::string, std::shared_ptr<Group>> groups{{kWorldGroup, world}};
};

// Never destroyed: a framework's threads may be in a collective at exit.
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

void create_group(const std::string& name, std::span<const int> world_ranks) {
  if (name.empty() || name.size() > kMaxNameBytes)
    throw Error("a group's name has 1 to {} bytes", kMaxNameBytes);
  auto group = std::make_shared<Group>(*job().world, world_ranks, name);
  const std::lock_guard lock(job().mutex);
  if (!job().groups.emplace(name, std::move(group)).second)
    throw Error("the group '{}' exists already", name);
}

void destroy_group(const std::string& name) {
  if (find_group(name) == job().world) throw Error("{} cannot be destroyed", kWorldGroup);
  const std::lock_guard lock(job().mutex);
  job().groups.erase(name);
}

int server_of(int world_rank) { return job().membership.cluster.server_of_rank[world_rank]; }

RemoteMemory& remote_memory() { return job().remote; }

}  // namespace belay
