#pragma once

#include "device/core.h"

namespace belay {

// A counting semaphore between two pipes of one core, on which flags, queues and mutexes are built. It must
// stay in place until the core returns: keep it in the core's state.
class Channel {
 public:
  // Each takes effect when its pipe gets to it.
  __attribute__((always_inline)) void signal(const Call& call, Pipe pipe) {
    call.core->deferred_copies().fetch().step();
    ++signals_issued_;
    if (call.core->pipes().any_stalled()) [[unlikely]]
      return signal_amid_stalls(call, pipe);
    raise(call, pipe);
  }

  // `what` completes "the core waits for", should no signal ever come.
  __attribute__((always_inline)) void wait(const Call& call, Pipe pipe, const char* what) {
    call.core->deferred_copies().fetch().step();
    const uint32_t round = waits_issued_++;
    if (pipe == Pipe::S || call.core->pipes().any_stalled() || !is_signalled(round)) [[unlikely]]
      return wait_slowly(call, pipe, round, what);
    pass(call, pipe, round);
  }

  // Signals issued less waits issued.
  int64_t balance() const { return static_cast<int32_t>(signals_issued_ - waits_issued_); }

 private:
  bool is_signalled(uint32_t round) const { return static_cast<int32_t>(signals_done_ - round) > 0; }
  void raise(const Call& call, Pipe pipe) {
    const uint32_t round = signals_done_++;
    if (call.core->is_observed()) show<&CoreObserver::on_signal>(call, pipe, round);
  }
  void pass(const Call& call, Pipe pipe, uint32_t round) {
    if (call.core->is_observed()) show<&CoreObserver::on_wait>(call, pipe, round);
  }

  // Out of line, so that a core which nobody watches does not save registers for it.
  template <void (CoreObserver::*kEvent)(const Sync&)>
  __attribute__((noinline)) void show(const Call& call, Pipe pipe, uint32_t round) {
    if (id_ == 0) [[unlikely]]
      id_ = new_id(*call.core);
    call.core->notify(kEvent, Sync{call, pipe, id_, round, 1, false});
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
