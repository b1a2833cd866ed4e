#include "device/worker.h"

#include <algorithm>
#include <mutex>
#include <ranges>
#include <thread>

#include "device/scheduler.h"

namespace belay {
namespace {

// Cores are costly to map and cheap to keep, so they are kept for the life of the process. A thread gets back
// those that it used last, which are still in its cache.
class CoreStore {
 public:
  Core* take(int kind) {
    const std::lock_guard lock(mutex_);
    std::vector<Kept>& kept = kept_[kind];
    if (kept.empty()) return new Core;
    const auto own = std::ranges::find(kept | std::views::reverse, std::this_thread::get_id(), &Kept::user);
    if (own != kept.rend()) std::swap(*own, kept.back());
    Core* core = kept.back().core;
    kept.pop_back();
    return core;
  }

  void put_back(int kind, const std::vector<Core*>& cores) {
    if (cores.empty()) return;
    const std::lock_guard lock(mutex_);
    for (Core* core : cores) kept_[kind].push_back({core, std::this_thread::get_id()});
  }

 private:
  struct Kept {
    Core* core;
    std::thread::id user;
  };

  std::mutex mutex_;
  std::vector<Kept> kept_[2];
};

CoreStore& core_store() {
  static auto* store = new CoreStore;
  return *store;
}

}  // namespace

Worker::~Worker() {
  for (Block& block : resident_) retire(block);
  for (int kind = 0; kind < 2; ++kind) core_store().put_back(kind, spare_[kind]);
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
    if (polled) {
      const auto now = std::chrono::steady_clock::now();
      if (polling_since_ == decltype(polling_since_){}) polling_since_ = now;
      std::this_thread::yield();
      if (now - polling_since_ < scheduler_.launch().poll_patience) continue;
    }
    scheduler_.idle(*this, epoch, polled);
  }
}

bool Worker::start_block() {
  if (out_of_blocks_ || resident_.size() == max_resident_blocks_) return false;
  const auto index = scheduler_.claim_block(seat_);
  out_of_blocks_ = !index;
  if (!index) return false;
  const Launch& launch = scheduler_.launch();
  Block& block = resident_.emplace_back();
  for (uint32_t place = 0; place < launch.cores_per_block(); ++place) {
    const int kind =
        static_cast<int>(place < launch.kernel.cubes_per_block ? CoreKind::Cube : CoreKind::Vector);
    if (spare_[kind].empty()) spare_[kind].push_back(core_store().take(kind));
    block[place] = spare_[kind].back();
    spare_[kind].pop_back();
    block[place]->start(scheduler_, launch, *index * launch.cores_per_block() + place, block.data());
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
  resident_.remove_if([&](Block& block) {
    const bool finished =
        std::ranges::all_of(block, [](Core* core) { return !core || core->fiber_.is_finished(); });
    if (finished) retire(block);
    return finished;
  });
}

void Worker::retire(Block& block) {
  for (Core* core : block) {
    if (!core) continue;
    core->clear();
    spare_[static_cast<int>(core->id().kind)].push_back(core);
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
