#include "belay/instructions/handoff.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <ranges>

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

struct Group {
  uint32_t channel = 0;
  std::map<uint32_t, uint32_t> arrivals, waits;  // By a member's index.
  std::atomic<uint32_t> complete_rounds = 0;
};

struct Groups {
  std::mutex mutex;
  std::map<const void*, Group> all;

  Group& find(const void* workspace) {
    Group& group = all[workspace];
    if (group.channel == 0) group.channel = 2 * kFirstChannel + all.size();
    return group;
  }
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
  call.core->wait_until(
      call, [&] { return handoff.given == handoff.taken; },
      [] { return std::string("its last signal to be taken"); });
  call.core->deferred_copies().flush();
  call.core->notify(&CoreObserver::on_signal, Sync{call, Pipe::S, handoff.channel, handoff.given, 1, true});
  ++handoff.given;
  call.core->wake_others();
}

void take_handoff(const Call& call, const void* workspace, int32_t core, int32_t event) {
  if (!is_vector_core(call)) return;
  full_barrier(call);
  Handoff& handoff = call.core->shared_state<Handoffs>().find(workspace, core, event);
  call.core->wait_until(
      call, [&] { return handoff.given > handoff.taken; },
      [&] { return fmt::format("a signal from core {}", core); });
  call.core->deferred_copies().flush();
  call.core->notify(&CoreObserver::on_wait, Sync{call, Pipe::S, handoff.channel, handoff.taken, 1, true});
  ++handoff.taken;
  call.core->wake_others();
}

void arrive(const Call& call, const CoreGroups& groups, uint32_t index) {
  if (!is_vector_core(call) || !require_range(call, "arriveIndex", index, 0, int64_t{groups.arriving} - 1))
    return;
  call.core->finish(Pipe::MTE3);
  call.core->deferred_copies().flush();
  Groups& shared = call.core->shared_state<Groups>();
  {
    const std::lock_guard lock(shared.mutex);
    Group& group = shared.find(groups.workspace);
    call.core->notify(&CoreObserver::on_signal, Sync{call, Pipe::MTE3, group.channel, group.arrivals[index]++,
                                                     uint16_t(groups.waiting), true});
    if (group.arrivals.size() == groups.arriving)
      group.complete_rounds = std::ranges::min(group.arrivals | std::views::values);
  }
  call.core->wake_others();
}

void await_arrivals(const Call& call, const CoreGroups& groups, uint32_t index) {
  if (!is_vector_core(call) || !require_range(call, "waitIndex", index, 0, int64_t{groups.waiting} - 1))
    return;
  Groups& shared = call.core->shared_state<Groups>();
  std::unique_lock lock(shared.mutex);
  Group& group = shared.find(groups.workspace);
  const uint32_t round = group.waits[index]++;
  lock.unlock();
  call.core->wait_until(
      call, [&] { return group.complete_rounds > round; },
      [&] { return fmt::format("all {} cores of a group to arrive", groups.arriving); });
  call.core->deferred_copies().flush();
  call.core->notify(&CoreObserver::on_wait,
                    Sync{call, Pipe::S, group.channel, round, uint16_t(groups.waiting), true});
}

void wait_for_turn(const Call& call, const void* workspace) {
  const Launch& launch = call.core->launch();
  const uint32_t self = call.core->block_index(),
                 cores = launch.grid.blocks * launch.kernel.vectors_per_block;
  if (std::exchange(call.core->state<Turns>().has_had_one, true) || self != 0)
    return take_handoff(call, workspace, (self == 0 ? cores : self) - 1, kTurnEvent);
  full_barrier(call);
}

void pass_turn(const Call& call, const void* workspace) {
  give_handoff(call, workspace, call.core->block_index(), kTurnEvent);
}

}  // namespace belay
