#include "device/channel.h"

namespace belay {

void Channel::settle_and_show(const Call& call, Pipe pipe, uint32_t round, Event event) {
  call.core->notify(event, call, pipe, id_, round);
}

void Channel::signal_amid_stalls(const Call& call, Pipe pipe) {
  PipeQueues& pipes = call.core->pipes();
  if (pipes.is_stalled(pipe)) return pipes.hold(pipe, [this, call, pipe] { raise(*call.core, call, pipe); });
  raise(*call.core, call, pipe);
  pipes.advance();
}

void Channel::wait_slowly(const Call& call, Pipe pipe, uint32_t round, const char* what) {
  Core& core = *call.core;

  if (!core.pipes().is_stalled(pipe) && is_signalled(round)) {
    pass(*call.core, call, pipe, round);
  } else {
    core.pipes().hold(pipe, [this, call, pipe, round] { pass(*call.core, call, pipe, round); },
                      {call, [this, round] { return is_signalled(round); },
                       fmt::format("{} on pipe {}", what, name_of(pipe))});
  }
  if (pipe == Pipe::S) {
    core.finish(pipe);
    core.deferred_copies().flush();
  }
}

}  // namespace belay
