#include "runtime/stream.h"

#include <cstdlib>
#include <thread>
#include <utility>

#include "device/core.h"
#include "runtime/handles.h"

namespace belay {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// How long work may lie before the stream's own thread takes it.
constexpr auto kGrace = 250us;
// The same while the host keeps running the work itself. Each look then only interrupts a busy CPU.
constexpr auto kLongestGrace = 8000us;
constexpr auto kLongestPoll = 1000us;
constexpr auto kExitPatience = 10s;
// A host that runs this far ahead lends a hand, as it would wait on the card.
constexpr uint64_t kMostQueued = 1 << 16;

std::atomic<bool> exiting = false;
std::atomic<uint64_t> unfinished_tasks = 0;
thread_local Stream* running_stream = nullptr;

// Ends a task that gave up waiting. The tasks behind it must not run either.
struct Abandoned {};

}  // namespace

Stream::Stream(int device) : handle_(new_handle()), device_(device) {}

std::shared_ptr<Stream> Stream::create(int device) {
  [[maybe_unused]] static const int registered = std::atexit(finish_streams_for_exit);
  std::shared_ptr<Stream> stream(new Stream(device));
  Handles<Stream>::add(stream, stream->handle());
  return stream;
}

void Stream::destroy() {
  const auto self = Handles<Stream>::remove(handle_);
  abort();
  const Lock lock(mutex_);
  destroyed_ = true;
  worker_call_.notify_one();
}

uint64_t Stream::submit(Task task) {
  Lock lock(mutex_);
  if (recording_) {
    recording_->add(std::move(task));
    return submitted_;
  }
  call_worker();
  queue_.push_back(std::move(task));
  ++unfinished_tasks;
  const uint64_t position = ++submitted_;
  if (queue_.size() > kMostQueued && running_stream == nullptr) {
    lock.unlock();
    wait_for(position - kMostQueued / 2);
  }
  return position;
}

bool Stream::are_all_idle() { return unfinished_tasks == 0; }

bool Stream::wait_for(uint64_t position, Timeout timeout) {
  if (has_reached(position)) return true;
  if (running_stream == this) throw Error("a stream's own task cannot wait for the stream");
  Lock lock(mutex_);
  // A task might outlast the timeout, so that kind of wait leaves the work to the stream's thread.
  if (timeout) return progress_.wait_for(lock, *timeout, [&] { return has_reached(position); });
  while (!has_reached(position)) {
    if (has_runnable_task()) {
      run_next(lock);
    } else {
      progress_.wait(lock);
    }
  }
  if (has_runnable_task()) call_worker();
  return true;
}

void Stream::rethrow_failure() {
  if (!failed_) return;
  const Lock lock(mutex_);
  failed_ = false;
  if (const auto failure = std::exchange(failure_, nullptr)) std::rethrow_exception(failure);
}

void Stream::synchronize(Timeout timeout) {
  if (!wait_for(end(), timeout)) {
    throw StatusError(Status::StreamTimeout, "the stream did not finish in {} ms", timeout->count());
  }
  rethrow_failure();
}

// Dropped tasks still pass through the queue, so that positions are reached in order.
void Stream::abort() { aborted_up_to_ = end(); }

void Stream::block_until(FunctionRef<bool()> ready, Timeout timeout) {
  const Stream& stream = *running_stream;
  const auto start = Clock::now();
  for (auto pause = 10us; !ready(); pause = std::min(2 * pause, kLongestPoll)) {
    const auto waited = Clock::now() - start;
    // At exit another stream may yet provide what is awaited, but no host thread will.
    if (stream.aborted_up_to_ > stream.completed_ || (exiting && waited > 100ms)) throw Abandoned();
    if (timeout && waited > *timeout) {
      throw StatusError(Status::WaitTimeout, "a wait in the stream ran out after {} ms", timeout->count());
    }
    std::this_thread::sleep_for(pause);
  }
}

std::shared_ptr<Recording> Stream::recording() const {
  const Lock lock(mutex_);
  return recording_;
}

void Stream::set_recording(std::shared_ptr<Recording> recording) {
  const Lock lock(mutex_);
  recording_ = std::move(recording);
}

void Stream::run_next(Lock& lock) {
  Task task = std::move(queue_.front());
  queue_.pop_front();
  const bool dropped = aborted_up_to_ > completed_ || (failure_ && attributes_.stop_on_failure);
  running_ = true;
  lock.unlock();

  Stream* const outer = std::exchange(running_stream, this);
  std::exception_ptr failure;
  try {
    if (!dropped) task();
  } catch (const Abandoned&) {
    abort();
  } catch (...) {
    failure = std::current_exception();
  }
  task = nullptr;
  running_stream = outer;

  lock.lock();
  if (failure && !failure_) {
    failure_ = failure;
    failed_ = true;
  }
  running_ = false;
  --unfinished_tasks;
  ++completed_;
  progress_.notify_all();
}

void Stream::call_worker() {
  if (worker_ == Worker::Absent) std::thread([self = shared_from_this()] { self->work(); }).detach();
  if (worker_ == Worker::Asleep) worker_call_.notify_one();
  worker_ = Worker::Watching;
}

// While tasks keep coming the thread looks in at intervals, so that submitting one needs no system call.
void Stream::work() {
  Lock lock(mutex_);
  auto grace = kGrace;
  while (!destroyed_ || has_runnable_task()) {
    const uint64_t due = end();
    worker_call_.wait_for(lock, grace, [&] { return destroyed_; });
    grace = std::min(2 * grace, kLongestGrace);
    if (!has_reached(due)) {
      for (; has_runnable_task(); grace = kGrace) run_next(lock);
    }
    // To sleep while the host runs a task would cost two wake-ups for each of a series of them.
    if (end() == due && is_idle()) {
      grace = kGrace;
      worker_ = Worker::Asleep;
      worker_call_.wait(lock, [&] { return destroyed_ || worker_ == Worker::Watching; });
    }
  }
  worker_ = Worker::Absent;
}

void finish_streams_for_exit() {
  if (is_forked_child() || running_stream != nullptr || current_core() != nullptr) return;
  exiting = true;
  for (const auto& stream : Handles<Stream>::all()) {
    if (!stream->wait_for(stream->end(), kExitPatience)) stream->abort();
  }
}

}  // namespace belay
