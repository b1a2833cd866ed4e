#pragma once

#include <array>
#include <vector>

#include "check/clock.h"
#include "device/observer.h"

namespace belay {

// Which of one core's instructions have certainly finished before which others start.
class PipeOrder {
 public:
  void reset() {
    now_ = Clock::first_epochs();
    known_.fill({});
    open_rounds_ = 0;
  }

  Epoch now(Pipe pipe) const { return now_[pipe]; }
  // What has finished before the pipe's next instruction starts.
  const Clock& known_to(Pipe pipe) const { return known_[static_cast<int>(pipe)]; }

  // Ends the pipe's epoch, and returns what has finished once it has.
  Clock release(Pipe pipe) {
    Clock clock = now_.advance(pipe);
    clock.merge(known_to(pipe));
    return clock;
  }

  void acquire(Pipe pipe, const Clock& clock) {
    // The scalar pipe issues every instruction, so all pipes wait when it does.
    if (pipe == Pipe::S) {
      for (Clock& known : known_) known.merge(clock);
    } else {
      known_[static_cast<int>(pipe)].merge(clock);
    }
  }

  void order(Pipe earlier, Pipe later) { acquire(later, release(earlier)); }

  void order_all() {
    Clock clock;
    for (int pipe = 0; pipe < kPipeCount; ++pipe) clock.merge(release(Pipe(pipe)));
    acquire(Pipe::S, clock);
  }

  void signal(const Sync& sync) {
    Round* round = find_round(sync);
    if (!round) {
      if (open_rounds_ == rounds_.size()) rounds_.emplace_back();
      round = &rounds_[open_rounds_++];
      round->clock = {};
      round->key = key_of(sync);
      round->waiters = sync.waiters;
    }
    round->clock.merge(release(sync.pipe));
  }

  void wait(const Sync& sync) {
    Round* round = find_round(sync);
    if (!round) return;
    acquire(sync.pipe, round->clock);
    if (--round->waiters > 0) return;
    const Round& last = rounds_[--open_rounds_];
    if (round == &last) return;
    round->clock = last.clock;
    round->key = last.key;
    round->waiters = last.waiters;
  }

 private:
  struct Round {
    Clock clock;
    uint64_t key;
    int waiters;
  };

  // Not the two side by side, which would be read as one word just after being stored as two.
  static uint64_t key_of(const Sync& sync) {
    return uint64_t{sync.round} * 0x1'0000'0001 + (uint64_t{sync.channel} << 32);
  }

  Round* find_round(const Sync& sync) {
    const uint64_t key = key_of(sync);
    for (size_t i = open_rounds_; i-- > 0;) {
      if (rounds_[i].key == key) return &rounds_[i];
    }
    return nullptr;
  }

  Clock now_;
  std::array<Clock, kPipeCount> known_;
  std::vector<Round> rounds_;
  size_t open_rounds_ = 0;  // Signalled and not yet waited for: a handful.
};

}  // namespace belay
