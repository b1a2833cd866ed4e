#include "belay/instructions/handoff.h"

#include <atomic>
#include <map>
#include <mutex>

#include "belay/instructions/sync.h"
#include "instructions/limits.h"

namespace belay {
namespace {

// Clear of the numbers that cross-core flags give their channels.
constexpr uint32_t kFirstChannel = 1u << 30;
constexpr int32_t kTurnEvent = -1;

struct Handoff {
  uint32_t channel = 0;
  std::atomic<uint32_t> given = 0, taken = 0;
};

class Handoffs {
 public:
  Handoff& find(const void* workspace, int32_t core, int32_t event) {
    const std::lock_guard lock(mutex_);
    Handoff& handoff = all_[{workspace, core, event}];
    if (handoff.channel == 0) handoff.channel = kFirstChannel + all_.size();
    return handoff;
  }

 private:
  std::mutex mutex_;
  std::map<std::tuple<const void*, int32_t, int32_t>, Handoff> all_;
};

struct Turns {
  bool has_had_one;
};

}  // namespace

void give_handoff(const Call& call, const void* workspace, int32_t core, int32_t event) {
  if (!is_vector_core(call)) return;
  full_barrier(call);
  Handoff& handoff = call.core->shared_state<Handoffs>().find(workspace, core, event);
  // The flag is a single bit, so a second signal waits until the first has been taken.
  call.core->wait_until(call, [&] { return handoff.given == handoff.taken; }, [] { return std::string("its last signal to be taken"); });
  call.core->deferred_copies().flush();
  call.core->notify(&CoreObserver::on_signal, Sync{call, Pipe::S, handoff.channel, handoff.given, 1, true});
  ++handoff.given;
  call.core->wake_others();
}

void take_handoff(const Call& call, const void* workspace, int32_t core, int32_t event) {
  if (!is_vector_core(call)) return;
  full_barrier(call);
  Handoff& handoff = call.core->shared_state<Handoffs>().find(workspace, core, event);
  call.core->wait_until(call, [&] { return handoff.given > handoff.taken; }, [&] { return fmt::format("a signal from core {}", core); });
  call.core->deferred_copies().flush();
  call.core->notify(&CoreObserver::on_wait, Sync{call, Pipe::S, handoff.channel, handoff.taken, 1, true});
  ++handoff.taken;
  call.core->wake_others();
}

void wait_for_turn(const Call& call, const void* workspace) {
  const Launch& launch = call.core->launch();
  const uint32_t self = call.core->block_index(), cores = launch.grid.blocks * launch.kernel.vectors_per_block;
  if (std::exchange(call.core->state<Turns>().has_had_one, true) || self != 0)
    take_handoff(call, workspace, (self == 0 ? cores : self) - 1, kTurnEvent);
}

void pass_turn(const Call& call, const void* workspace) { give_handoff(call, workspace, call.core->block_index(), kTurnEvent); }

}  // namespace belay
