#pragma once

#include <algorithm>
#include <array>
#include <map>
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
    std::ranges::fill(channels_, ChannelState());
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
  void signal(const Sync& sync) {
    if (sync.channel >= channels_.size() || channels_[sync.channel].open_rounds != 0) [[unlikely]]
      return signal_slowly(sync);
    channels_[sync.channel] = {release(sync.pipe), 1};
  }

  void wait(const Sync& sync) {
    ChannelState& channel = channels_[sync.channel];
    acquire(sync.pipe, channel.oldest);
    if (--channel.open_rounds > 0) [[unlikely]]
      open_next_round(sync.channel);
  }

 private:
  struct alignas(64) ChannelState {
    Clock oldest;
    uint32_t open_rounds = 0;
  };

  __attribute__((noinline)) void signal_slowly(const Sync& sync) {
    if (sync.channel >= channels_.size()) channels_.resize(sync.channel + 1);
    ChannelState& channel = channels_[sync.channel];
    (channel.open_rounds++ == 0 ? channel.oldest : later_rounds_.emplace(sync.channel, Clock())->second) =
        release(sync.pipe);
  }
  __attribute__((noinline)) void open_next_round(uint32_t channel) {
    channels_[channel].oldest = later_rounds_.extract(later_rounds_.lower_bound(channel)).mapped();
  }

  Clock now_;
  std::array<Clock, kPipeCount> known_;
  std::vector<ChannelState> channels_;
  std::multimap<uint32_t, Clock> later_rounds_;
};

}  // namespace belay
