#include "runtime/context.h"

#include <algorithm>

#include "runtime/handles.h"
#include "runtime/platform.h"
#include "support/settings.h"

namespace belay {
namespace {

// A handle and not a pointer, because another thread may destroy the context.
thread_local const void* current_handle = nullptr;
std::atomic<const void*> default_handle = nullptr;

int count_visible_devices() {
  const auto list = environment_variable("ASCEND_RT_VISIBLE_DEVICES");
  const int listed = list ? static_cast<int>(std::ranges::count(*list, ',')) + 1 : kMostDevices;
  return std::min(listed, static_cast<int>(settings().devices));
}

}  // namespace

Context::Context(int device) : handle_(new_handle()), device_(checked_device(device)) {}

std::shared_ptr<Context> Context::create(int device) {
  // A wrong BELAY_SOC is best reported by the program's first call.
  current_chip();
  std::shared_ptr<Context> context(new Context(device));
  context->default_stream_ = Stream::create(device);
  Handles<Context>::add(context, context->handle());
  return context;
}

std::shared_ptr<Context> Context::primary(int device) {
  struct Primaries {
    std::mutex mutex;
    std::shared_ptr<Context> of_device[kMostDevices];
  };
  claim_process();
  static auto* const primaries = new Primaries;
  const std::lock_guard lock(primaries->mutex);
  auto& context = primaries->of_device[checked_device(device)];
  if (!context) context = create(device);
  return context;
}

void Context::destroy() {
  if (this == primary(device_).get()) throw Error("a device's default context cannot be destroyed");
  const auto self = Handles<Context>::remove(handle_);
  if (current_handle == handle_) current_handle = nullptr;
  default_stream_->wait_for(default_stream_->end());
  default_stream_->destroy();
}

int device_count() {
  static const int count = count_visible_devices();
  return count;
}

int checked_device(int64_t device) {
  if (device >= 0 && device < device_count()) return static_cast<int>(device);
  throw StatusError(Status::BadDevice, "there is no device {}: they are numbered from 0 to {}", device,
                    device_count() - 1);
}

std::shared_ptr<Context> current_context() {
  if (!has_current_context()) {
    throw StatusError(Status::NoContext,
                      "this thread has no context; call aclrtSetDevice or aclrtSetCurrentContext first");
  }
  return Handles<Context>::get(current_handle != nullptr ? current_handle : default_handle.load());
}

bool has_current_context() { return current_handle != nullptr || default_handle != nullptr; }

int current_device_or_first() { return has_current_context() ? current_context()->device() : 0; }

void set_current_context(const Context* context) {
  current_handle = context != nullptr ? context->handle() : nullptr;
}

void set_default_device(int device) { default_handle = Context::primary(device)->handle(); }

std::shared_ptr<Stream> find_stream(const void* handle) {
  if (handle != nullptr) return Handles<Stream>::get(handle);
  return (has_current_context() ? current_context() : Context::primary(0))->default_stream();
}

void synchronize_device(int device, Timeout timeout) {
  std::exception_ptr first_failure;
  for (const auto& stream : Handles<Stream>::all()) {
    try {
      if (stream->device() == device) stream->synchronize(timeout);
    } catch (...) {
      if (!first_failure) first_failure = std::current_exception();
    }
  }
  if (first_failure) std::rethrow_exception(first_failure);
}

}  // namespace belay
