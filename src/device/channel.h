#pragma once

#include "device/core.h"

namespace belay {

// A counting semaphore between two pipes of one core, on which flags, queues and mutexes are built. It must
// stay in place until the core returns: keep it in the core's state.
class Channel {
 public:
  // Each takes effect when its pipe gets to it.
  __attribute__((always_inline)) void signal(const Call& call, Pipe pipe) {
    Core& core = *call.core;
    core.deferred_copies().fetch().step<BackgroundFetch::kShortStep>();
    ++signals_issued_;
    if (core.pipes().any_stalled()) [[unlikely]]
      return signal_amid_stalls(call, pipe);
    raise(core, call, pipe);
  }

  // `what` completes "the core waits for", should no signal ever come.
  __attribute__((always_inline)) void wait(const Call& call, Pipe pipe, const char* what) {
    Core& core = *call.core;
    core.deferred_copies().fetch().step<BackgroundFetch::kShortStep>();
    const uint32_t round = waits_issued_++;
    if (pipe == Pipe::S || core.pipes().any_stalled() || !is_signalled(round)) [[unlikely]]
      return wait_slowly(call, pipe, round, what);
    pass(core, call, pipe, round);
  }

  // Signals issued less waits issued.
  int64_t balance() const { return static_cast<int32_t>(signals_issued_ - waits_issued_); }

 private:
  using Event = void (CoreObserver::*)(const Call&, Pipe, uint32_t channel, uint32_t round);

  bool is_signalled(uint32_t round) const { return static_cast<int32_t>(signals_done_ - round) > 0; }
  __attribute__((always_inline)) void raise(Core& core, const Call& call, Pipe pipe) {
    show(&CoreObserver::on_own_signal, core, call, pipe, signals_done_++);
  }
  __attribute__((always_inline)) void pass(Core& core, const Call& call, Pipe pipe, uint32_t round) {
    show(&CoreObserver::on_own_wait, core, call, pipe, round);
  }

  // Every call here is the last thing done, so that the usual path saves no registers.
  __attribute__((always_inline)) void show(Event event, Core& core, const Call& call, Pipe pipe,
                                           uint32_t round) {
    if (!core.is_observed()) return;
    if (id_ == 0) [[unlikely]]
      id_ = core.new_channel_id();
    if (!core.is_settled()) [[unlikely]]
      return settle_and_show(call, pipe, round, event);
    core.notify(event, call, pipe, id_, round);
  }

  void settle_and_show(const Call& call, Pipe pipe, uint32_t round, Event event);
  void signal_amid_stalls(const Call& call, Pipe pipe);
  void wait_slowly(const Call& call, Pipe pipe, uint32_t round, const char* what);

  uint32_t id_ = 0;
  uint32_t signals_issued_ = 0;
  uint32_t waits_issued_ = 0;
  uint32_t signals_done_ = 0;
};

}  // namespace belay
