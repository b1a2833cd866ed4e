#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <new>
#include <optional>
#include <vector>

#include "device/launch.h"
#include "device/loan.h"
#include "device/state_table.h"
#include "support/work_shares.h"

namespace belay {

class Worker;

// What the threads of one launch share: the blocks still to run, and the knowledge of who is stuck.
class Scheduler {
 public:
  Scheduler(const Launch& launch, unsigned threads);

  // The body of each thread in the launch's team.
  void work(unsigned team_size, unsigned seat);

  const Launch& launch() const { return launch_; }
  Loan::Ledger& loans() { return loans_; }
  std::optional<uint64_t> claim_block(unsigned seat) { return blocks_.claim(seat); }

  // Counts the events that may have ended a wait.
  uint64_t epoch() const { return epoch_; }
  void announce_progress();
  // Sleeps until the epoch moves on from `seen`, or for a moment if `worker` polls. The last thread to get
  // here finds that no core can go on.
  void idle(Worker& worker, unsigned team_size, uint64_t seen, bool polls);

  void abandon();
  bool is_abandoned() const { return abandoned_; }

  void* with_shared_states(FunctionRef<void*(StateTable&)> use);

 private:
  void advance_epoch();
  void resolve_standstill();

  const Launch& launch_;
  std::atomic<uint64_t> epoch_ = 0;
  std::atomic<bool> abandoned_ = false;
  WorkShares blocks_;
  Loan::Ledger loans_;

  // What lies above is read all the time.
  alignas(std::hardware_destructive_interference_size) std::mutex mutex_;
  std::condition_variable progress_;
  unsigned departed_ = 0;
  std::vector<Worker*> idle_;  // Since the last change of epoch.
  std::unique_ptr<StateTable> shared_states_;
};

}  // namespace belay
