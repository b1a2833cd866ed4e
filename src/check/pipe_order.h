#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <vector>

#include "check/clock.h"

namespace belay {

// Which of one core's instructions have certainly finished before which others start.
class PipeOrder {
 public:
  void reset() {
    now_ = Clock::first_epochs();
    known_.fill({});
    std::ranges::fill(open_rounds_, 0);
    later_rounds_.clear();
  }

  Epoch now(Pipe pipe) const { return now_[pipe]; }
  // What has finished before the pipe's next instruction starts.
  const Clock& known_to(Pipe pipe) const { return known_[static_cast<int>(pipe)]; }

  // Ends the pipe's epoch, and returns what has finished once it has.
  Clock release(Pipe pipe) { return now_.advance(pipe, known_to(pipe)); }

  void acquire(Pipe pipe, const Clock& clock) {
    // The scalar pipe issues every instruction, so all pipes wait when it does.
    if (pipe == Pipe::S) [[unlikely]] {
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

  // Within a core, channels have small numbers and a round is one signal and one wait. Rounds are waited for
  // in order, and seldom is more than one open.
  void signal(Pipe pipe, uint32_t channel) {
    if (channel >= channel_count_ || open_rounds_[channel] != 0) [[unlikely]]
      return signal_slowly(pipe, channel);
    oldest_rounds_[channel] = release(pipe);
    open_rounds_[channel] = 1;
  }

  void wait(Pipe pipe, uint32_t channel) {
    acquire(pipe, oldest_rounds_[channel]);
    if (--open_rounds_[channel] > 0) [[unlikely]]
      open_next_round(channel);
  }

 private:
  __attribute__((noinline)) void signal_slowly(Pipe pipe, uint32_t channel) {
    channel_count_ = std::max(channel_count_, channel + 1);
    open_rounds_.resize(channel_count_);
    oldest_rounds_.resize(channel_count_);
    (open_rounds_[channel]++ == 0 ? oldest_rounds_[channel]
                                  : later_rounds_.emplace(channel, Clock())->second) = release(pipe);
  }
  __attribute__((noinline)) void open_next_round(uint32_t channel) {
    oldest_rounds_[channel] = later_rounds_.extract(later_rounds_.lower_bound(channel)).mapped();
  }

  Clock now_;
  std::array<Clock, kPipeCount> known_;
  uint32_t channel_count_ = 0;
  std::vector<uint32_t> open_rounds_;
  std::vector<Clock> oldest_rounds_;
  std::multimap<uint32_t, Clock> later_rounds_;
};

}  // namespace belay
