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
  Worker(Scheduler& scheduler, unsigned team_size, unsigned seat);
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
  const unsigned team_size_;
  const unsigned seat_;
  const uint32_t max_resident_blocks_;
  Loan loan_;
  std::list<Block> resident_, unused_;
  bool out_of_blocks_ = false;
  std::chrono::steady_clock::time_point polling_since_{};
};

}  // namespace belay
