#pragma once

#include "device/core.h"

namespace belay {

// A counting semaphore between two pipes of one core, on which flags, queues and mutexes are built. It must
// stay in place until the core returns: keep it in the core's state.
class Channel {
 public:
  // Each takes effect when its pipe gets to it.
  __attribute__((always_inline)) void signal(const Call& call, Pipe pipe) {
    ++signals_issued_;
    if (call.core->pipes().any_stalled()) [[unlikely]]
      return signal_amid_stalls(call, pipe);
    raise(call, pipe);
  }

  // `what` completes "the core waits for", should no signal ever come.
  __attribute__((always_inline)) void wait(const Call& call, Pipe pipe, const char* what) {
    const uint32_t round = waits_issued_++;
    if (pipe == Pipe::S || call.core->pipes().is_stalled(pipe) || !is_signalled(round)) [[unlikely]]
      return wait_slowly(call, pipe, round, what);
    show(&CoreObserver::on_wait, call, pipe, round);
  }

  // Signals issued less waits issued.
  int64_t balance() const { return static_cast<int32_t>(signals_issued_ - waits_issued_); }

 private:
  bool is_signalled(uint32_t round) const { return static_cast<int32_t>(signals_done_ - round) > 0; }
  __attribute__((always_inline)) void raise(const Call& call, Pipe pipe) {
    show(&CoreObserver::on_signal, call, pipe, signals_done_++);
  }

  __attribute__((always_inline)) void show(void (CoreObserver::*event)(const Sync&), const Call& call,
                                           Pipe pipe, uint32_t round) {
    if (!call.core->is_observed()) return;
    if (id_ == 0) [[unlikely]]
      id_ = new_id(*call.core);
    call.core->notify(event, Sync{call, pipe, id_, round, 1, false});
  }

  static uint32_t new_id(Core& core);
  void signal_amid_stalls(const Call& call, Pipe pipe);
  void wait_slowly(const Call& call, Pipe pipe, uint32_t round, const char* what);

  uint32_t id_ = 0;
  uint32_t signals_issued_ = 0;
  uint32_t waits_issued_ = 0;
  uint32_t signals_done_ = 0;
};

}  // namespace belay
