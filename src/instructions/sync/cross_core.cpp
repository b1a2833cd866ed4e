// Synchronisation between cores: counted flags, and the barrier that is built like them.

#include <algorithm>
#include <array>
#include <atomic>
#include <deque>
#include <map>
#include <mutex>

#include "belay/instructions/sync.h"
#include "device/core.h"

namespace belay {
namespace {

// A core's counters: 16 shared by modes 0 to 2, 32 for mode 4, and one for SyncAll.
constexpr uint32_t kSharedFlags = 16;
constexpr uint32_t kBarrierCounter = 3 * kSharedFlags;
constexpr uint32_t kCounters = kBarrierCounter + 1;
constexpr uint32_t kCounterLimit = 15;

// How many waits on each counter of a block's cores are known to have happened. A sender that cannot know
// of a wait might outrun it on the card, whatever happened here; so overflow does not depend on timing.
using KnownWaits = std::array<std::array<uint32_t, kCounters>, 3>;

void merge(KnownWaits& into, const KnownWaits& from) {
  for (size_t core = 0; core < into.size(); ++core) {
    std::ranges::transform(into[core], from[core], into[core].begin(),
                           [](uint32_t a, uint32_t b) { return std::max(a, b); });
  }
}

// Cores by their index in the launch: `count` of them, `per_block` at a time from `first` in each block.
struct CoreSet {
  uint32_t first, count, per_block;

  uint32_t at(uint32_t i, uint32_t cores_per_block) const {
    return first + i / per_block * cores_per_block + i % per_block;
  }
  auto operator<=>(const CoreSet&) const = default;
};

// When every sender has set once more, every receiver's counter goes up by one.
struct Route {
  CoreSet senders, receivers;
  uint32_t counter;
  bool within_block;

  auto operator<=>(const Route&) const = default;
};

struct Token {
  uint32_t channel, round;
  uint16_t waiters;
  std::shared_ptr<const KnownWaits> known;  // Null if the route spans blocks.
};

struct Mailbox {
  std::array<std::atomic<uint32_t>, kCounters> delivered{};
  std::map<uint32_t, std::deque<Token>> tokens;
  std::array<uint32_t, kCounters> waits_issued{};
  KnownWaits known{};
};

struct RouteState {
  struct Round {
    uint32_t arrivals = 0;
    KnownWaits known{};
  };
  uint32_t channel = 0;
  std::map<uint32_t, uint32_t> sets_by_core;
  std::map<uint32_t, Round> open_rounds;
};

struct Exchange {
  std::mutex mutex;
  std::map<Route, RouteState> routes;
  std::map<uint32_t, Mailbox> mailboxes;  // By core index.
};

void check_overflow(const Call& call, const Route& route, Exchange& exchange, const KnownWaits& known,
                    uint32_t receiver) {
  const uint32_t place = receiver % call.core->launch().cores_per_block();
  const uint32_t pending =
      exchange.mailboxes[receiver].delivered[route.counter] - known[place][route.counter];
  if (pending != kCounterLimit + 1) return;
  report(*call.core,
         {.rule = Rule::UnpairedFlag,
          .severity = Severity::Error,
          .site = call.site,
          .message = fmt::format("{}: flag {} can be set {} times before it is waited for, and its "
                                 "counter holds {}",
                                 call.api, route.counter % kSharedFlags, pending, kCounterLimit),
          .advice = "Have the waiting core answer on another flag, and wait for that."});
}

void send(const Call& call, Pipe pipe, const Route& route) {
  Core& core = *call.core;
  core.deferred_copies().flush();
  Exchange& exchange = core.shared_state<Exchange>();
  {
    const std::lock_guard lock(exchange.mutex);
    RouteState& state = exchange.routes[route];
    if (state.channel == 0) state.channel = exchange.routes.size();
    const uint32_t round = state.sets_by_core[core.id().index]++;
    const auto waiters = static_cast<uint16_t>(route.receivers.count);
    core.notify(&CoreObserver::on_signal, Sync{call, pipe, state.channel, round, waiters, true});

    RouteState::Round& open = state.open_rounds[round];
    if (route.within_block) merge(open.known, exchange.mailboxes[core.id().index].known);
    if (++open.arrivals < route.senders.count) return;
    const auto known = route.within_block ? std::make_shared<const KnownWaits>(open.known) : nullptr;
    state.open_rounds.erase(round);
    for (uint32_t i = 0; i < route.receivers.count; ++i) {
      const uint32_t receiver = route.receivers.at(i, core.launch().cores_per_block());
      Mailbox& mailbox = exchange.mailboxes[receiver];
      mailbox.tokens[route.counter].push_back({state.channel, round, waiters, known});
      ++mailbox.delivered[route.counter];
      if (known) check_overflow(call, route, exchange, *known, receiver);
    }
  }
  core.wake_others();
}

void send_in_order(const Call& call, Pipe pipe, const Route& route) {
  const Launch& launch = call.core->launch();
  if (!route.within_block && launch.grid.blocks > launch.block_capacity()) {
    abort_launch(call, Rule::Deadlock, "it needs all {} blocks to be running, and {} runs {} at a time",
                 launch.grid.blocks, launch.chip.name, launch.block_capacity());
  }
  PipeQueues& pipes = call.core->pipes();
  if (pipes.is_stalled(pipe)) return pipes.hold(pipe, [=] { send(call, pipe, route); });
  send(call, pipe, route);
}

void take_token(const Call& call, Pipe pipe, uint32_t counter) {
  Core& core = *call.core;
  Exchange& exchange = core.shared_state<Exchange>();
  const uint32_t cores = core.launch().cores_per_block();
  const uint32_t place = core.id().index % cores;
  std::unique_lock lock(exchange.mutex);
  Mailbox& mailbox = exchange.mailboxes[core.id().index];
  const Token token = std::move(mailbox.tokens[counter].front());
  mailbox.tokens[counter].pop_front();
  ++mailbox.known[place][counter];
  if (token.known) {
    merge(mailbox.known, *token.known);
  } else {
    // Knowledge is not carried across blocks. Crediting the core with all of it raises no false error.
    for (uint32_t other = 0; other < cores; ++other) {
      merge(mailbox.known, exchange.mailboxes[core.id().index - place + other].known);
    }
  }
  lock.unlock();
  core.notify(&CoreObserver::on_wait, Sync{call, pipe, token.channel, token.round, token.waiters, true});
}

void receive(const Call& call, Pipe pipe, uint32_t counter, FunctionRef<std::string()> describe) {
  Core& core = *call.core;
  Exchange& exchange = core.shared_state<Exchange>();
  Mailbox* mailbox = nullptr;
  {
    const std::lock_guard lock(exchange.mutex);
    mailbox = &exchange.mailboxes[core.id().index];
  }
  const uint32_t turn = mailbox->waits_issued[counter]++;
  const auto has_come = [mailbox, counter, turn] { return mailbox->delivered[counter] > turn; };
  if (pipe == Pipe::S) {
    core.wait_until(call, has_come, describe);
    core.deferred_copies().flush();
  } else if (core.pipes().is_stalled(pipe) || !core.try_wait_until(has_come)) {
    // Only this pipe has to wait. Stopping the whole core is cheaper, but here it would be a deadlock.
    return core.pipes().hold(pipe, [=] { take_token(call, pipe, counter); }, {call, has_come, describe()});
  }
  take_token(call, pipe, counter);
}

CoreSet all_of_kind(const Launch& launch, CoreKind kind) {
  const Kernel& kernel = launch.kernel;
  if (kind == CoreKind::Cube) return {0, launch.grid.blocks, 1};
  return {kernel.cubes_per_block, launch.grid.blocks * kernel.vectors_per_block, kernel.vectors_per_block};
}

uint32_t counter_of(CrossCoreMode mode, CoreKind kind, uint32_t flag) {
  if (mode != CrossCoreMode::SingleVector) return flag % kSharedFlags;
  return kSharedFlags + flag % (kind == CoreKind::Cube ? 2 * kSharedFlags : kSharedFlags);
}

}  // namespace

void cross_core_set(const Call& call, CrossCoreMode mode, Pipe pipe, uint32_t flag) {
  const Launch& launch = call.core->launch();
  const CoreId& self = call.core->id();
  const bool is_cube = self.kind == CoreKind::Cube;
  const uint32_t vector_count = launch.kernel.vectors_per_block;
  const CoreSet cube{self.block * launch.cores_per_block(), 1, 1};
  const CoreSet vectors{cube.first + launch.kernel.cubes_per_block, vector_count, vector_count};
  const uint32_t counter = flag % kSharedFlags;
  if (mode == CrossCoreMode::SameKind) {
    const CoreSet all = all_of_kind(launch, self.kind);
    return send_in_order(call, pipe, {all, all, counter, false});
  }
  if (mode == CrossCoreMode::VectorPair) {
    if (require(call, !is_cube, "mode 1 is for vector cores"))
      send_in_order(call, pipe, {vectors, vectors, counter, true});
    return;
  }
  if (!require(call, launch.kernel.cubes_per_block > 0 && vector_count > 0,
               "mode {} needs a kernel with cube and vector cores", static_cast<int>(mode))) {
    return;
  }
  if (mode == CrossCoreMode::WholeBlock) {
    return send_in_order(call, pipe,
                         is_cube ? Route{cube, vectors, counter, true} : Route{vectors, cube, counter, true});
  }
  // The cube core's flags 16 to 31 are the second vector core's 0 to 15.
  const uint32_t sub_block = is_cube ? flag / kSharedFlags % 2 : self.sub_block;
  if (sub_block >= vector_count) return;
  const CoreSet vector{vectors.first + sub_block, 1, 1};
  send_in_order(call, pipe,
                is_cube ? Route{cube, vector, kSharedFlags + counter, true}
                        : Route{vector, cube, (1 + sub_block) * kSharedFlags + counter, true});
}

void cross_core_wait(const Call& call, CrossCoreMode mode, Pipe pipe, uint32_t flag) {
  // Before the 950 the wait stops the whole core, whatever pipe it names.
  if (call.core->chip().arch == Arch::Dav2201) pipe = Pipe::S;
  receive(call, pipe, counter_of(mode, call.core->id().kind, flag),
          [&] { return fmt::format("cross-core flag {}", flag); });
}

void sync_all(const Call& call, bool with_cubes, uint32_t vector_cores, Pipe from, Pipe to) {
  Core& core = *call.core;
  const Launch& launch = core.launch();
  if (from == Pipe::S) full_barrier(call);
  if (core.id().kind == CoreKind::Cube && !with_cubes) return;
  CoreSet members = with_cubes
                        ? CoreSet{0, static_cast<uint32_t>(launch.core_count()), launch.cores_per_block()}
                        : all_of_kind(launch, CoreKind::Vector);
  if (!require_range(call, "usedCores", vector_cores, 0, members.count)) return;
  if (vector_cores != 0) {
    if (core.block_index() >= vector_cores) return;
    members.count = vector_cores;
  }
  send_in_order(call, from, {members, members, kBarrierCounter, false});
  receive(call, to, kBarrierCounter,
          [&] { return fmt::format("all {} cores to reach {}", members.count, call.api); });
}

void note_cache_flush(const Call& call, const void* address) {
  call.core->deferred_copies().flush();
  call.core->notify(&CoreObserver::on_cache_flush, call);
  call.core->note_global_read(call, address);
}

}  // namespace belay
