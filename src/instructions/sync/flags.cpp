// Synchronisation between the pipes of one core.

#include <bit>
#include <utility>

#include "belay/instructions/sync.h"
#include "device/channel.h"
#include "device/core.h"

namespace belay {
namespace {

constexpr int kEventIds = 8;
constexpr int kFlagsSetByTPipe = 3;
constexpr int kMutexIds = 32;
constexpr int kUserMutexIds = 28;

struct Flag {
  Channel channel;
  const void* last_set = nullptr;
  bool began_set = false;  // So it may end so.
};

// The flags from one pipe to another.
struct Event {
  Flag flags[kEventIds];
};

struct Flags {
  std::unique_ptr<Event> events[kPipeCount][kPipeCount];
  bool watching_return = false;
};

struct Mutexes {
  struct Mutex {
    Channel channel;
    bool locked = false;
    Pipe holder = Pipe::S;
  };
  Mutex mutexes[kMutexIds];
};

// A bit for each id that the kernel has been given.
struct TakenIds {
  uint8_t events[kPipeCount][kPipeCount] = {};
  uint32_t mutexes = 0;
  bool has_tpipe = false;
};

uint8_t& taken_event_ids(const Call& call, Pipe from, Pipe to) {
  return call.core->state<TakenIds>().events[static_cast<int>(from)][static_cast<int>(to)];
}

void report_unconsumed_flags(Core& core, const Flags& flags) {
  for (int from = 0; from < kPipeCount; ++from) {
    for (int to = 0; to < kPipeCount; ++to) {
      if (!flags.events[from][to]) continue;
      for (int id = 0; id < kEventIds; ++id) {
        const Flag& flag = flags.events[from][to]->flags[id];
        if (flag.channel.balance() <= int{flag.began_set}) continue;
        report(core,
               {.rule = Rule::UnpairedFlag,
                .severity = Severity::Error,
                .site = flag.last_set,
                .message = fmt::format("flag {}_{} {} is still set when the kernel ends", name_of(Pipe(from)),
                                       name_of(Pipe(to)), id),
                .advice = "Wait for it before returning: the next kernel on this core would find it set."});
      }
    }
  }
}

Event& event_of(Core& core, Pipe from, Pipe to) {
  Flags& flags = core.state<Flags>();
  auto& event = flags.events[static_cast<int>(from)][static_cast<int>(to)];
  if (event) [[likely]]
    return *event;
  if (!std::exchange(flags.watching_return, true))
    core.at_return([&] { report_unconsumed_flags(core, flags); });
  return *(event = std::make_unique<Event>());
}

// Inferred from the vendor's convolution tutorials, which wait for flag 0 first and set it last. That a
// TPipe sets two more for double buffering is a guess.
bool is_set_by_tpipe(const Call& call, Pipe from, Pipe to, int id) {
  return from == Pipe::M && to == Pipe::MTE1 && id < kFlagsSetByTPipe &&
         call.core->state<TakenIds>().has_tpipe && (taken_event_ids(call, from, to) >> id & 1) == 0;
}

// The names that a deadlock report uses, made once: a wait must not pay for formatting.
const char* flag_name(Pipe from, Pipe to, int id) {
  static const auto* names = [] {
    auto* all = new std::string[kPipeCount * kPipeCount * kEventIds];
    for (int i = 0; i < kPipeCount * kPipeCount * kEventIds; ++i) {
      all[i] = fmt::format("flag {}_{} {}", name_of(Pipe(i / kEventIds / kPipeCount)),
                           name_of(Pipe(i / kEventIds % kPipeCount)), i % kEventIds);
    }
    return all;
  }();
  return names[(static_cast<int>(from) * kPipeCount + static_cast<int>(to)) * kEventIds + id].c_str();
}

}  // namespace

void set_flag(const Call& call, Pipe from, Pipe to, int32_t id) {
  if (!require_range(call, "eventID", id, 0, kEventIds - 1)) return;
  Flag& flag = event_of(*call.core, from, to).flags[id];
  if (flag.channel.balance() > 0) [[unlikely]] {
    report(*call.core, {.rule = Rule::UnpairedFlag,
                        .severity = Severity::Error,
                        .site = call.site,
                        .message = fmt::format("{}: flag {}_{} {} is set again before any wait", call.api,
                                               name_of(from), name_of(to), id),
                        .notes = {{flag.last_set, "the earlier set"}},
                        .advice = "Wait in between, or take a second id with AllocEventID."});
  }
  flag.last_set = call.site;
  flag.channel.signal(call, from);
}

void wait_flag(const Call& call, Pipe from, Pipe to, int32_t id) {
  if (!require_range(call, "eventID", id, 0, kEventIds - 1)) return;
  Flag& flag = event_of(*call.core, from, to).flags[id];
  if (flag.channel.balance() > 0) [[likely]]
    return flag.channel.wait(call, to, "a flag");
  const bool is_fresh = flag.last_set == nullptr && !flag.began_set;
  if (is_fresh && is_set_by_tpipe(call, from, to, id)) {
    flag.began_set = true;
  } else {
    flag.channel.wait(call, to, flag_name(from, to, id));
  }
}

void pipe_barrier(const Call& call, Pipe pipe) {
  Core& core = *call.core;
  if (!core.is_observed()) return;
  const auto pass = [call, pipe] { call.core->notify(&CoreObserver::on_pipe_barrier, call, pipe); };
  if (core.pipes().is_stalled(pipe)) [[unlikely]]
    return core.pipes().hold(pipe, pass);
  pass();
}

void full_barrier(const Call& call) {
  Core& core = *call.core;
  core.finish_all_pipes();
  core.deferred_copies().flush();
  core.notify(&CoreObserver::on_full_barrier, call);
}

void lock_mutex(const Call& call, Pipe pipe, uint32_t id) {
  if (!require_range(call, "id", id, 0, kMutexIds - 1)) return;
  auto& mutex = call.core->state<Mutexes>().mutexes[id];
  if (mutex.locked) {
    report(call, Rule::UnpairedFlag, Severity::Error, "mutex {} is still locked by pipe {}", id,
           name_of(mutex.holder));
  }
  mutex.locked = true;
  mutex.holder = pipe;
  if (mutex.channel.balance() > 0) mutex.channel.wait(call, pipe, "a mutex");
}

void unlock_mutex(const Call& call, Pipe pipe, uint32_t id) {
  if (!require_range(call, "id", id, 0, kMutexIds - 1)) return;
  auto& mutex = call.core->state<Mutexes>().mutexes[id];
  if (!mutex.locked || mutex.holder != pipe) {
    return report(call, Rule::UnpairedFlag, Severity::Error, "pipe {} has not locked mutex {}", name_of(pipe),
                  id);
  }
  mutex.locked = false;
  mutex.channel.signal(call, pipe);
}

int8_t free_event_id(const Call& call, Pipe from, Pipe to, bool take) {
  uint8_t& taken = taken_event_ids(call, from, to);
  const int id = std::countr_one(taken);
  if (id == kEventIds) {
    abort_launch(call, Rule::Capacity, "all {} ids of {}_{} are taken", kEventIds, name_of(from),
                 name_of(to));
  }
  if (take) taken |= 1U << id;
  return static_cast<int8_t>(id);
}

void release_event_id(const Call& call, Pipe from, Pipe to, int32_t id) {
  if (require_range(call, "id", id, 0, kEventIds - 1)) taken_event_ids(call, from, to) &= ~(1U << id);
}

uint8_t take_mutex_id(const Call& call) {
  uint32_t& taken = call.core->state<TakenIds>().mutexes;
  const int id = std::countr_one(taken);
  if (id == kUserMutexIds) abort_launch(call, Rule::Capacity, "all {} mutex ids are taken", kUserMutexIds);
  taken |= 1U << id;
  return id;
}

void release_mutex_id(const Call& call, uint32_t id) {
  if (require_range(call, "id", id, 0, kMutexIds - 1)) call.core->state<TakenIds>().mutexes &= ~(1U << id);
}

void release_all_ids(const Call& call) { call.core->state<TakenIds>() = {.has_tpipe = true}; }

}  // namespace belay
