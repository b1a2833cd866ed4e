#pragma once

#include <vector>

#include "check/clock.h"
#include "device/observer.h"

namespace belay {

// Which of one core's instructions have certainly finished before which others start.
class PipeOrder {
 public:
  void reset() {
    now_.lanes.fill(1);
    now_.cross_core_waits() = 0;
    known_.fill({});
    rounds_.clear();
  }

  Epoch now(Pipe pipe) const { return now_[pipe]; }
  // What has finished before the pipe's next instruction starts.
  const Clock& known_to(Pipe pipe) const { return known_[static_cast<int>(pipe)]; }

  // Ends the pipe's epoch, and returns what has finished once it has.
  Clock release(Pipe pipe) {
    Clock clock = known_to(pipe);
    clock[pipe] = now_[pipe]++;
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
    if (Round* round = find_round(sync)) {
      round->clock.merge(release(sync.pipe));
    } else {
      rounds_.push_back({sync.channel, sync.round, sync.waiters, release(sync.pipe)});
    }
  }

  void wait(const Sync& sync) {
    Round* round = find_round(sync);
    if (!round) return;
    acquire(sync.pipe, round->clock);
    if (--round->waiters > 0) return;
    *round = rounds_.back();
    rounds_.pop_back();
  }

 private:
  struct Round {
    uint32_t channel;
    uint32_t number;
    int waiters;
    Clock clock;
  };

  Round* find_round(const Sync& sync) {
    for (Round& round : rounds_) {
      if (round.channel == sync.channel && round.number == sync.round) return &round;
    }
    return nullptr;
  }

  Clock now_;
  std::array<Clock, kPipeCount> known_;
  std::vector<Round> rounds_;  // Signalled and not yet waited for: a handful.
};

}  // namespace belay
