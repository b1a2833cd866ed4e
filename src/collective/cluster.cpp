#include "collective/cluster.h"

#include <algorithm>
#include <array>

#include "collective/collective.h"
#include "collective/rank_table.h"
#include "support/error.h"
#include "support/settings.h"

namespace belay {
namespace {

// The first of the variables that is set, or else the first.
const char* first_set(std::initializer_list<const char*> names) {
  const auto* name =
      std::ranges::find_if(names, [](const char* each) { return environment_variable(each).has_value(); });
  return name == names.end() ? *names.begin() : *name;
}

int count_variable(const char* name, int fallback, int low) {
  return static_cast<int>(number_variable(name, fallback, low, kMaxRanks));
}

// What a process knows of itself under the CM_* variables. Workers sort into the order of their ranks. The
// reference leaves that order open: the chief's host first, then by address and device, is a guess.
struct Worker {
  bool is_away_from_chief;
  std::array<char, 63> host;
  int32_t device;

  auto operator<=>(const Worker&) const = default;
};

// The variables give no ranks, so the workers first meet in any order, to learn of each other.
Membership membership_through_chief(const std::string& chief) {
  for (const char* name : {"CM_CHIEF_PORT", "CM_WORKER_SIZE", "CM_WORKER_IP"}) {
    if (!environment_variable(name)) throw Error("CM_CHIEF_IP is set, so {} must be too", name);
  }
  const int size = count_variable("CM_WORKER_SIZE", 1, 1);
  const std::string host = environment_variable("CM_WORKER_IP").value_or("");
  Worker self{host != chief, {}, count_variable("ASCEND_DEVICE_ID", 0, 0)};
  host.copy(self.host.data(), self.host.size() - 1);
  if (size == 1) return {{new_meeting(), {0}}, 0};

  const auto port = static_cast<uint16_t>(number_variable("CM_CHIEF_PORT", 0, 1, 65535));
  Cluster cluster{{job_named(std::to_string(port)), chief, port}};
  const bool is_chief = host == chief && self.device == count_variable("CM_CHIEF_DEVICE", 0, 0);
  const auto group = std::make_shared<Group>(join(cluster.meeting, is_chief ? 0 : Transport::kAnyPeer, size));
  std::vector<Worker> workers(size);
  Collective(group, group->next_tag(), ElementType::U8)
      .all_gather(&self, workers.data(), even_parts(size, sizeof self));
  std::ranges::sort(workers);
  if (const auto twin = std::ranges::adjacent_find(workers); twin != workers.end())
    throw Error("two workers at {} have the ASCEND_DEVICE_ID {}", twin->host.data(), twin->device);

  for (int rank = 0, server = 0; rank < size; ++rank) {
    if (rank > 0 && workers[rank].host != workers[rank - 1].host) ++server;
    cluster.server_of_rank.push_back(server);
  }
  if (cluster.server_of_rank.back() == 0) cluster.meeting.host.clear();
  return {cluster, static_cast<int>(std::ranges::find(workers, self) - workers.begin())};
}

// torchrun and mpirun give each host a run of ranks.
Cluster cluster_from_launcher() {
  const int size = count_variable(first_set({"RANK_SIZE", "WORLD_SIZE", "OMPI_COMM_WORLD_SIZE"}), 1, 1);
  if (size == 1) return {new_meeting(), {0}};
  const int per_host = count_variable(first_set({"LOCAL_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_SIZE"}), size, 1);
  Cluster cluster{
      {job_named(environment_variable(first_set({"PMIX_NAMESPACE", "MASTER_PORT"})).value_or(""))}};
  for (int rank = 0; rank < size; ++rank) cluster.server_of_rank.push_back(rank / per_host);
  if (per_host < size) {
    const auto host = environment_variable("MASTER_ADDR");
    if (!host) throw Error("the job spans hosts: set MASTER_ADDR to rank 0's address");
    cluster.meeting.host = *host;
    cluster.meeting.port = base_port();
  }
  return cluster;
}

}  // namespace

Membership membership_from_environment() {
  const auto table = environment_variable("RANK_TABLE_FILE");
  if (const auto chief = environment_variable("CM_CHIEF_IP"); chief && !table)
    return membership_through_chief(*chief);
  return {table ? read_rank_table(*table) : cluster_from_launcher(),
          count_variable(first_set({"RANK_ID", "RANK", "OMPI_COMM_WORLD_RANK"}), 0, 0)};
}

}  // namespace belay
