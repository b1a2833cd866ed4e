#include "device/worker.h"

#include <algorithm>
#include <mutex>
#include <thread>

#include "belay/support/arithmetic.h"
#include "device/scheduler.h"

namespace belay {
namespace {

using Cores = std::array<std::vector<Core*>, 2>;  // By CoreKind.

// Cores are costly to map and cheap to keep, so they are kept for the life of the process. Each thread holds
// on to a block's worth, which are still in its cache, and shares the rest.
class SpareCores {
 public:
  ~SpareCores() { share_all_but(0); }

  Core* take(CoreKind kind) {
    if (Core* core = pop(own_, kind)) return core;
    const std::lock_guard lock(shared().mutex);
    Core* core = pop(shared().cores, kind);
    return core ? core : new Core;
  }
  void put_back(Core* core) { own_[static_cast<int>(core->id().kind)].push_back(core); }

  void share_all_but(size_t count) {
    for (size_t kind = 0; kind < own_.size(); ++kind) {
      std::vector<Core*>&own = own_[kind], &all = shared().cores[kind];
      if (own.size() <= count) continue;
      const std::lock_guard lock(shared().mutex);
      all.insert(all.end(), own.begin(), own.end() - count);
      own.erase(own.begin(), own.end() - count);
    }
  }

 private:
  struct Shared {
    std::mutex mutex;
    Cores cores;
  };

  static Shared& shared() {
    static auto* shared = new Shared;
    return *shared;
  }
  static Core* pop(Cores& cores, CoreKind kind) {
    std::vector<Core*>& of_kind = cores[static_cast<int>(kind)];
    if (of_kind.empty()) return nullptr;
    Core* core = of_kind.back();
    of_kind.pop_back();
    return core;
  }

  Cores own_;
};

thread_local SpareCores spare_cores;

}  // namespace

Worker::Worker(Scheduler& scheduler, unsigned team_size, unsigned seat)
    : scheduler_(scheduler),
      team_size_(team_size),
      seat_(seat),
      // Blocks that wait stay on their thread, so each thread leaves the others their share.
      max_resident_blocks_(
          ceil_div(std::min(scheduler.launch().grid.blocks, scheduler.launch().block_capacity()), team_size)),
      loan_(scheduler.loans()) {}

Worker::~Worker() {
  for (Block& block : resident_) retire(block);
  spare_cores.share_all_but(2);
}

void Worker::run() {
  while (!(resident_.empty() && out_of_blocks_)) {
    const uint64_t epoch = scheduler_.epoch();
    if (scheduler_.is_abandoned()) return;
    // Blocks start even while others poll: they may be what is polled for.
    const bool progressed = resume_ready_cores() || start_block();
    if (progressed) polling_since_ = {};
    const bool polled = !progressed && resume_polling_cores();
    const size_t resident_before = resident_.size();
    retire_finished_blocks();
    if (progressed || resident_.empty() || resident_.size() < resident_before) continue;
    // The cores have all ended or flushed.
    loan_.close();
    if (polled) {
      const auto now = std::chrono::steady_clock::now();
      if (polling_since_ == decltype(polling_since_){}) polling_since_ = now;
      std::this_thread::yield();
      if (now - polling_since_ < scheduler_.launch().poll_patience) continue;
    }
    scheduler_.idle(*this, team_size_, epoch, polled);
  }
}

bool Worker::start_block() {
  if (out_of_blocks_ || resident_.size() == max_resident_blocks_) return false;
  const auto index = scheduler_.claim_block(seat_);
  out_of_blocks_ = !index;
  if (!index) return false;
  const Launch& launch = scheduler_.launch();
  if (unused_.empty()) unused_.emplace_back();
  resident_.splice(resident_.end(), unused_, unused_.begin());
  Block& block = resident_.back() = {};
  for (uint32_t place = 0; place < launch.cores_per_block(); ++place) {
    block[place] =
        spare_cores.take(place < launch.kernel.cubes_per_block ? CoreKind::Cube : CoreKind::Vector);
    block[place]->start(scheduler_, loan_, *index, place, block.data());
  }
  for (Core* core : block) {
    if (core && !scheduler_.is_abandoned()) core->resume();
  }
  return true;
}

bool Worker::resume_ready_cores() {
  bool resumed = false;
  for (const Block& block : resident_) {
    for (Core* core : block) {
      if (!core || !core->pause_ || scheduler_.is_abandoned()) continue;
      if (!core->pause_->give_up && !core->pause_->ready()) continue;
      core->resume();
      resumed = true;
    }
  }
  return resumed;
}

bool Worker::resume_polling_cores() {
  bool resumed = false;
  for (const Block& block : resident_) {
    for (Core* core : block) {
      if (!core || !core->pause_ || core->pause_->kind != Core::Pause::Kind::Polling) continue;
      if (scheduler_.is_abandoned()) return true;
      core->resume();
      resumed = true;
      if (core->polls_.take_progress() || !core->pause_) polling_since_ = {};
    }
  }
  return resumed;
}

void Worker::retire_finished_blocks() {
  for (auto next = resident_.begin(); next != resident_.end();) {
    const auto block = next++;
    if (!std::ranges::all_of(*block, [](Core* core) { return !core || core->fiber_.is_finished(); }))
      continue;
    retire(*block);
    unused_.splice(unused_.begin(), resident_, block);
  }
}

void Worker::retire(Block& block) {
  for (Core* core : block) {
    if (!core) continue;
    core->clear();
    spare_cores.put_back(core);
  }
}

void Worker::list_paused(std::vector<PausedCore>& paused) const {
  for (const Block& block : resident_) {
    for (Core* core : block) {
      if (core && core->pause_) paused.push_back({core, core->pause_});
    }
  }
}

}  // namespace belay
