#pragma once

#include "belay/support/function_ref.h"
#include "support/error.h"

namespace belay {

// What went wrong, numbered as aclError numbers it.
enum class Status : int {
  Success = 0,
  BadParameter = 100000,
  AlreadyInitialized = 100002,
  BadFile = 100003,
  BadDevice = 107001,
  NoContext = 107002,
  NotSubscribed = 107015,
  BadHandle = 107017,
  WaitTimeout = 107019,
  Capturing = 107027,
  NotCapturing = 107029,
  Unsupported = 207000,
  OutOfMemory = 207001,
  Internal = 500000,
  EventNotComplete = 507006,
  CallbackTimeout = 507012,
  KernelFailed = 507015,
  AicpuKernelFailed = 507018,
  VectorKernelFailed = 507035,
  StreamTimeout = 507046,
  EventTimeout = 507047,
};

// An Error with a status of its own. Any other Error counts as a bad parameter.
class StatusError : public Error {
 public:
  template <class... Args>
  StatusError(Status status, fmt::format_string<Args...> format, Args&&... args)
      : Error(format, std::forward<Args>(args)...), status_(status) {}

  Status status() const { return status_; }

 private:
  Status status_;
};

// Runs the body of a C entry point and returns its aclError. A failure is printed under the name `api`, and
// kept as the calling thread's last.
int status_of(const char* api, FunctionRef<void()> body);

struct LastFailure {
  Status status = Status::Success;
  std::string message;
  bool unread = false;
};
LastFailure& last_failure();

template <class T>
T* non_null(T* pointer, const char* name) {
  if (pointer == nullptr) throw Error("{} is null", name);
  return pointer;
}

}  // namespace belay
