#include <cstring>
#include <future>

#include "collective/rank_table.h"
#include "entry.h"
#include "runtime/context.h"

using namespace belay;

namespace {

// How a Meeting lies in an HcclRootInfo.
struct RootInfo {
  static constexpr uint64_t kMagic = 0x3179616c6542;  // "Belay1"

  uint64_t magic;
  uint64_t job;
  uint16_t port;
  char host[256];
};

std::atomic<int32_t> deterministic = 0;

HcclComm add_communicator(std::shared_ptr<Group> group, const HcclCommConfig* config) {
  void* handle = new_handle();
  std::string name =
      config ? std::string(config->hcclCommName, strnlen(config->hcclCommName, COMM_NAME_MAX_LENGTH - 1))
             : "";
  if (name.empty()) name = fmt::format("group_{}", number_of(handle));
  if (config && config->hcclExecTimeOut > 0) group->set_timeout(Seconds(config->hcclExecTimeOut));
  return Handles<Communicator>::add(std::make_shared<Communicator>(std::move(group), std::move(name)),
                                    handle);
}

HcclComm join_job(const Meeting& meeting, int64_t rank, int64_t size, const HcclCommConfig* config) {
  const auto clamped = [](int64_t number) { return static_cast<int>(std::min<int64_t>(number, INT32_MAX)); };
  return add_communicator(std::make_shared<Group>(join(meeting, clamped(rank), clamped(size))), config);
}

void check_config_kind(HcclConfig config) {
  if (config != HCCL_DETERMINISTIC) throw Error("{} is not a setting", static_cast<int>(config));
}

}  // namespace

HcclResult HcclGetRootInfo(HcclRootInfo* rootInfo) {
  return result_of(__func__, [&] {
    const Meeting meeting = new_meeting();
    RootInfo info{RootInfo::kMagic, meeting.job, meeting.port};
    meeting.host.copy(info.host, sizeof info.host - 1);
    *non_null(rootInfo, "rootInfo") = {};
    std::memcpy(rootInfo->internal, &info, sizeof info);
  });
}

void HcclCommConfigInit(HcclCommConfig* config) {
  if (config != nullptr) *config = {.hcclBufferSize = 200, .hcclExecTimeOut = -1};
}

HcclResult HcclCommInitRootInfoConfig(uint32_t nRanks, const HcclRootInfo* rootInfo, uint32_t rank,
                                      const HcclCommConfig* config, HcclComm* comm) {
  return result_of(__func__, [&] {
    RootInfo info;
    std::memcpy(&info, non_null(rootInfo, "rootInfo")->internal, sizeof info);
    if (info.magic != RootInfo::kMagic) throw Error("rootInfo did not come from HcclGetRootInfo");
    HcclComm& result = *non_null(comm, "comm");
    result = join_job({info.job, {info.host, strnlen(info.host, sizeof info.host)}, info.port}, rank, nRanks,
                      config);
  });
}

HcclResult HcclCommInitRootInfo(uint32_t nRanks, const HcclRootInfo* rootInfo, uint32_t rank,
                                HcclComm* comm) {
  return HcclCommInitRootInfoConfig(nRanks, rootInfo, rank, nullptr, comm);
}

HcclResult HcclCommInitClusterInfoConfig(const char* clusterInfo, uint32_t rank, HcclCommConfig* config,
                                         HcclComm* comm) {
  return result_of(__func__, [&] {
    const Cluster cluster = read_rank_table(non_null(clusterInfo, "clusterInfo"));
    HcclComm& result = *non_null(comm, "comm");
    result = join_job(cluster.meeting, rank, std::ssize(cluster.server_of_rank), config);
  });
}

HcclResult HcclCommInitClusterInfo(const char* clusterInfo, uint32_t rank, HcclComm* comm) {
  return HcclCommInitClusterInfoConfig(clusterInfo, rank, nullptr, comm);
}

HcclResult HcclCommInitAll(uint32_t ndev, int32_t* devices, HcclComm* comms) {
  return result_of(__func__, [&] {
    non_null(comms, "comms");
    if (ndev == 0 || ndev > kMaxRanks) throw Error("ndev is {}, and must be from 1 to {}", ndev, kMaxRanks);
    for (uint32_t rank = 0; rank < ndev; ++rank) checked_device(non_null(devices, "devices")[rank]);
    const Meeting meeting{new_meeting().job};
    std::vector<std::future<HcclComm>> ranks(ndev);
    for (uint32_t rank = 0; rank < ndev; ++rank)
      ranks[rank] = std::async(std::launch::async, join_job, meeting, rank, ndev, nullptr);
    for (uint32_t rank = 0; rank < ndev; ++rank) comms[rank] = ranks[rank].get();
  });
}

HcclResult HcclCreateSubCommConfig(HcclComm* comm, uint32_t rankNum, uint32_t* rankIds, uint64_t subCommId,
                                   uint32_t subCommRankId, HcclCommConfig* config, HcclComm* subComm) {
  return result_of(__func__, [&] {
    const auto parent = Handles<Communicator>::get(*non_null(comm, "comm"));
    const std::vector<int> ranks(non_null(rankIds, "rankIds"), rankIds + rankNum);
    auto group = std::make_shared<Group>(*parent->group, ranks, std::to_string(subCommId));
    if (group->rank() != static_cast<int>(subCommRankId)) {
      throw Error("subCommRankId is {}, but the caller is at {} in rankIds", subCommRankId, group->rank());
    }
    HcclComm& result = *non_null(subComm, "subComm");
    result = add_communicator(std::move(group), config);
  });
}

HcclResult HcclCommDestroy(HcclComm comm) {
  return result_of(__func__, [&] { Handles<Communicator>::remove(comm); });
}

HcclResult HcclCommSuspend(HcclComm comm) {
  return result_of(__func__, [&] { Handles<Communicator>::get(comm)->suspended = true; });
}

HcclResult HcclCommResume(HcclComm comm) {
  return result_of(__func__, [&] { Handles<Communicator>::get(comm)->suspended = false; });
}

HcclResult HcclGetRankId(HcclComm comm, uint32_t* rank) {
  return result_of(__func__,
                   [&] { *non_null(rank, "rank") = Handles<Communicator>::get(comm)->group->rank(); });
}

HcclResult HcclGetRankSize(HcclComm comm, uint32_t* rankSize) {
  return result_of(
      __func__, [&] { *non_null(rankSize, "rankSize") = Handles<Communicator>::get(comm)->group->size(); });
}

HcclResult HcclGetCommName(HcclComm comm, char* commName) {
  return result_of(__func__, [&] {
    const auto communicator = Handles<Communicator>::get(comm);
    std::memcpy(non_null(commName, "commName"), communicator->name.c_str(), communicator->name.size() + 1);
  });
}

HcclResult HcclGetCommAsyncError(HcclComm comm, HcclResult* asyncError) {
  return result_of(__func__, [&] {
    const bool failed = Handles<Communicator>::get(comm)->group->transport().has_failed();
    *non_null(asyncError, "asyncError") = failed ? HCCL_E_REMOTE : HCCL_SUCCESS;
  });
}

const char* HcclGetErrorString(HcclResult code) {
  switch (code) {
    case HCCL_SUCCESS:
      return "no error";
    case HCCL_E_PARA:
      return "a parameter is wrong";
    case HCCL_E_MEMORY:
      return "out of memory";
    case HCCL_E_TIMEOUT:
      return "a rank did not come in time";
    case HCCL_E_REMOTE:
      return "another rank has failed";
    default:
      return "internal error";
  }
}

HcclResult HcclSetConfig(HcclConfig config, HcclConfigValue configValue) {
  return result_of(__func__, [&] {
    check_config_kind(config);
    deterministic = configValue.value;
  });
}

HcclResult HcclGetConfig(HcclConfig config, HcclConfigValue* configValue) {
  return result_of(__func__, [&] {
    check_config_kind(config);
    non_null(configValue, "configValue")->value = deterministic;
  });
}
