#include "runtime/status.h"

#include <cstdio>
#include <utility>

namespace belay {
namespace {

// Programs poll with timeouts and initialise twice on purpose. A kernel's errors were printed when found.
bool is_routine(Status status) {
  return status == Status::AlreadyInitialized || status == Status::CallbackTimeout ||
         status == Status::StreamTimeout || status == Status::EventTimeout ||
         status == Status::KernelFailed || status == Status::VectorKernelFailed;
}

int fail(const char* api, Status status, const char* cause) {
  LastFailure& failure = last_failure();
  failure = {status, fmt::format("{}: {}", api, cause), true};
  if (!is_routine(status)) std::fprintf(stderr, "belay: %s\n", failure.message.c_str());
  return static_cast<int>(status);
}

}  // namespace

int status_of(const char* api, FunctionRef<void()> body) {
  try {
    body();
    return static_cast<int>(Status::Success);
  } catch (const StatusError& error) {
    return fail(api, error.status(), error.what());
  } catch (const Error& error) {
    return fail(api, Status::BadParameter, error.what());
  } catch (const std::exception& error) {
    return fail(api, Status::Internal, error.what());
  }
}

LastFailure& last_failure() {
  // The pointer has no destructor, so that static objects may still fail in theirs.
  thread_local LastFailure* failure = nullptr;
  thread_local const struct Owner {
    ~Owner() { delete std::exchange(failure, nullptr); }
  } owner;
  if (failure == nullptr) failure = new LastFailure;
  return *failure;
}

}  // namespace belay
