#pragma once

#include "collective/group.h"
#include "hccl/hccl.h"
#include "runtime/handles.h"

namespace belay {

// What an HcclComm names.
struct Communicator {
  static constexpr const char* kNoun = "communicator";

  std::shared_ptr<Group> group;
  std::string name;
  std::atomic<bool> suspended = false;
};

// Runs the body of a C entry point. A failure is printed, and kept for aclGetRecentErrMsg.
inline HcclResult result_of(const char* api, FunctionRef<void()> body) {
  switch (static_cast<Status>(status_of(api, body))) {
    case Status::Success:
      return HCCL_SUCCESS;
    case Status::WaitTimeout:
      return HCCL_E_TIMEOUT;
    case Status::OutOfMemory:
      return HCCL_E_MEMORY;
    case Status::Internal:
      return HCCL_E_INTERNAL;
    default:
      return HCCL_E_PARA;
  }
}

}  // namespace belay
