#include "device/scheduler.h"

#include <algorithm>

#include "belay/support/thread_pool.h"
#include "device/core.h"
#include "device/worker.h"
#include "support/spin.h"

namespace belay {
namespace {

// The first core's wait, then each other place where cores wait, with their number.
Fault describe_deadlock(const std::vector<Worker::PausedCore>& paused) {
  std::vector<Fault::Note> places;
  std::vector<unsigned> counts;
  for (const auto& [core, pause] : paused) {
    const auto place = std::ranges::find(places, pause->site, &Fault::Note::site);
    if (place != places.end()) {
      ++counts[place - places.begin()];
    } else {
      places.push_back({pause->site, fmt::format("{} waits for {}", core->name(), pause->describe())});
      counts.push_back(0);
    }
  }
  for (size_t i = 0; i < places.size(); ++i) {
    if (counts[i] > 0) places[i].message += fmt::format(", and {} more wait here", counts[i]);
  }
  return {Rule::Deadlock,
          Severity::Error,
          places[0].site,
          "no core can go on: " + places[0].message,
          {places.begin() + 1, places.end()}};
}

}  // namespace

// Blocks that do not all fit the chip start in order, as a later one may wait for an earlier.
Scheduler::Scheduler(const Launch& launch, unsigned threads)
    : launch_(launch),
      blocks_(launch.grid.blocks, launch.grid.blocks <= launch.block_capacity() ? threads : 1) {}

void Scheduler::work(unsigned team_size, unsigned seat) {
  Worker(*this, team_size, seat).run();
  const std::lock_guard lock(mutex_);
  ++departed_;
  advance_epoch();
}

void Scheduler::advance_epoch() {
  ++epoch_;
  if (idle_.empty()) return;
  idle_.clear();
  progress_.notify_all();
}

void Scheduler::announce_progress() {
  const std::lock_guard lock(mutex_);
  advance_epoch();
}

void Scheduler::abandon() {
  abandoned_ = true;
  announce_progress();
}

void Scheduler::idle(Worker& worker, unsigned team_size, uint64_t seen, bool polls) {
  const auto moved_on = [&] { return epoch_ != seen; };
  if (spin_briefly(moved_on)) return;
  std::unique_lock lock(mutex_);
  if (moved_on()) return;
  idle_.push_back(&worker);
  if (idle_.size() + departed_ == team_size) {
    resolve_standstill();
  } else if (!polls) {
    progress_.wait(lock, moved_on);
  } else if (!progress_.wait_for(lock, std::chrono::milliseconds(10), moved_on)) {
    std::erase(idle_, &worker);
  }
}

// Every other thread is asleep in idle(), so their cores can be looked at.
void Scheduler::resolve_standstill() {
  std::vector<Worker::PausedCore> paused;
  for (const Worker* worker : idle_) worker->list_paused(paused);
  std::ranges::sort(paused, {}, [](const auto& entry) { return entry.core->id().index; });
  bool released = false;
  for (const auto& [core, pause] : paused) {
    if (pause->kind == Core::Pause::Kind::Trying) released = pause->give_up = true;
  }
  if (!released) {
    report(*paused.front().core, describe_deadlock(paused));
    abandoned_ = true;
  }
  advance_epoch();
}

void* Scheduler::with_shared_states(FunctionRef<void*(StateTable&)> use) {
  const std::lock_guard lock(mutex_);
  if (!shared_states_) shared_states_ = std::make_unique<StateTable>();
  return use(*shared_states_);
}

bool execute(const Launch& launch) {
  const unsigned threads = std::min({launch.threads, launch.grid.blocks, launch.block_capacity()});
  Scheduler scheduler(launch, threads);
  run_as_team(threads, [&](unsigned team_size, unsigned seat) { scheduler.work(team_size, seat); });
  for (LaunchObserver* observer : launch.observers) observer->on_finish();
  return !scheduler.is_abandoned();
}

}  // namespace belay
