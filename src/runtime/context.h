#pragma once

#include "runtime/stream.h"

namespace belay {

// What a thread works on: a device and a default stream.
class Context {
 public:
  static constexpr const char* kNoun = "context";

  static std::shared_ptr<Context> create(int device);
  // The one that a device has without being asked. It lasts as long as the process.
  static std::shared_ptr<Context> primary(int device);
  // Finishes and destroys its default stream.
  void destroy();

  void* handle() const { return handle_; }
  int device() const { return device_; }
  const std::shared_ptr<Stream>& default_stream() const { return default_stream_; }

 private:
  explicit Context(int device);

  void* const handle_;
  const int device_;
  std::shared_ptr<Stream> default_stream_;
};

int device_count();
// Returns `device`, or throws if there is none with that number.
int checked_device(int64_t device);

// The calling thread's context. As on the card, it throws if the thread has chosen none.
std::shared_ptr<Context> current_context();
bool has_current_context();
int current_device_or_first();
void set_current_context(const Context* context);
// For frameworks, whose users choose no device: threads without a context get this device's primary one.
void set_default_device(int device);

// The stream behind an aclrtStream. Null means the current context's default stream, or else device 0's.
std::shared_ptr<Stream> find_stream(const void* handle);

// Waits for all of the device's streams, then throws the first failure among them.
void synchronize_device(int device, Timeout timeout = {});

}  // namespace belay
