#pragma once

#include <array>
#include <chrono>
#include <list>
#include <vector>

#include "device/core.h"

namespace belay {

// One thread's part in a launch. It runs a block until all its cores end or wait, and takes another block
// only then, so kernels that never wait pass one by one through the same warm memory.
class Worker {
 public:
  Worker(Scheduler& scheduler, unsigned seat, uint32_t max_resident_blocks)
      : scheduler_(scheduler), seat_(seat), max_resident_blocks_(max_resident_blocks) {}
  ~Worker();

  void run();

  struct PausedCore {
    Core* core;
    Core::Pause* pause;
  };
  void list_paused(std::vector<PausedCore>& paused) const;

 private:
  using Block = std::array<Core*, 3>;  // Null past the kernel's cores.

  bool start_block();
  bool resume_ready_cores();
  bool resume_polling_cores();
  void retire_finished_blocks();
  void retire(Block& block);

  Scheduler& scheduler_;
  const unsigned seat_;
  const uint32_t max_resident_blocks_;
  std::list<Block> resident_;
  std::vector<Core*> spare_[2];  // By CoreKind.
  bool out_of_blocks_ = false;
  std::chrono::steady_clock::time_point polling_since_{};
};

}  // namespace belay
