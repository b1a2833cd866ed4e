#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "belay/support/function_ref.h"

namespace belay {

// A piece of queued work. What it throws makes the stream's next synchronisation fail.
using Task = std::function<void()>;
// Without a value, for ever.
using Timeout = std::optional<std::chrono::milliseconds>;

// Work that streams have set aside to be replayed, in an order that respects their waits for each other.
class Recording {
 public:
  static constexpr const char* kNoun = "captured model";

  void add(Task task) {
    const std::lock_guard lock(mutex_);
    tasks_.push_back(std::move(task));
  }
  std::vector<Task> tasks() const {
    const std::lock_guard lock(mutex_);
    return tasks_;
  }

  void* handle = nullptr;

 private:
  mutable std::mutex mutex_;
  std::vector<Task> tasks_;
};

// Runs tasks in order, in the background. A thread that waits for them runs them itself, and the stream's own
// thread takes over only work that has lain for a moment: a launch and a synchronisation switch no threads.
class Stream : public std::enable_shared_from_this<Stream> {
 public:
  static constexpr const char* kNoun = "stream";

  // Kept for those who ask. Only `stop_on_failure` changes what the stream does.
  struct Attributes {
    std::atomic<uint32_t> priority = 0;
    std::atomic<uint32_t> flags = 0;
    std::atomic<bool> stop_on_failure = false;
  };

  static std::shared_ptr<Stream> create(int device);
  // Forgets the handle and ends the thread. Work still queued is dropped.
  void destroy();

  void* handle() const { return handle_; }
  int device() const { return device_; }
  Attributes& attributes() { return attributes_; }

  // Returns the position that the stream reaches when the task is done.
  uint64_t submit(Task task);
  // The position after everything submitted so far.
  uint64_t end() const { return submitted_; }
  bool has_reached(uint64_t position) const { return completed_ >= position; }
  bool is_idle() const { return has_reached(end()); }
  static bool are_all_idle();
  // False if the time ran out first.
  bool wait_for(uint64_t position, Timeout timeout = {});
  // Throws the first failure since the last call, if there was one.
  void rethrow_failure();
  void synchronize(Timeout timeout = {});
  // Drops the queued tasks, and makes a running one give up in block_until().
  void abort();

  // From a task: waits for something outside the streams. Throws if the time runs out, and gives up if the
  // stream is aborted or the process exits.
  static void block_until(FunctionRef<bool()> ready, Timeout timeout = {});

  // While a recording is set, submitted tasks go there and do not run.
  std::shared_ptr<Recording> recording() const;
  void set_recording(std::shared_ptr<Recording> recording);

 private:
  using Lock = std::unique_lock<std::mutex>;

  explicit Stream(int device);
  bool has_runnable_task() const { return !running_ && !queue_.empty(); }
  void run_next(Lock& lock);
  void call_worker();
  void work();

  void* const handle_;
  const int device_;
  Attributes attributes_;

  mutable std::mutex mutex_;
  std::condition_variable progress_;
  std::condition_variable worker_call_;
  std::deque<Task> queue_;
  std::atomic<uint64_t> submitted_ = 0;
  std::atomic<uint64_t> completed_ = 0;
  std::atomic<uint64_t> aborted_up_to_ = 0;
  std::atomic<bool> failed_ = false;
  std::exception_ptr failure_;
  std::shared_ptr<Recording> recording_;
  bool running_ = false;
  bool destroyed_ = false;
  enum class Worker : uint8_t { Absent, Asleep, Watching } worker_ = Worker::Absent;
};

// Lets the streams finish, within reason. Runs by itself at exit, before static objects made earlier go.
void finish_streams_for_exit();

}  // namespace belay
