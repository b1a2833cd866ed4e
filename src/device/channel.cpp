#include "device/channel.h"

#include "device/core.h"

namespace belay {
namespace {

struct ChannelIds {
  uint32_t last = 0;
};

}  // namespace

uint32_t Channel::id(Core& core) {
  if (id_ == 0) id_ = ++core.state<ChannelIds>().last;
  return id_;
}

void Channel::signal(const Call& call, Pipe pipe) {
  Core& core = *call.core;
  ++signals_issued_;
  const auto raise = [this, call, pipe] {
    const uint32_t round = signals_done_++;
    if (!call.core->is_observed()) return;
    call.core->notify(&CoreObserver::on_signal, Sync{call, pipe, id(*call.core), round, 1, false});
  };
  if (core.pipes().is_stalled(pipe)) [[unlikely]]
    return core.pipes().hold(pipe, raise);
  raise();
  if (core.pipes().any_stalled()) [[unlikely]]
    core.pipes().advance();
}

void Channel::wait(const Call& call, Pipe pipe, const char* what) {
  Core& core = *call.core;
  const uint32_t round = waits_issued_++;
  const auto is_signalled = [this, round] { return static_cast<int32_t>(signals_done_ - round) > 0; };
  const auto pass = [this, call, pipe, round] {
    if (!call.core->is_observed()) return;
    call.core->notify(&CoreObserver::on_wait, Sync{call, pipe, id(*call.core), round, 1, false});
  };
  if (!core.pipes().is_stalled(pipe) && is_signalled()) [[likely]] {
    pass();
  } else {
    core.pipes().hold(pipe, pass, {call, is_signalled, fmt::format("{} on pipe {}", what, name_of(pipe))});
  }
  if (pipe == Pipe::S) {
    core.finish(pipe);
    core.deferred_copies().flush();
  }
}

}  // namespace belay
