#pragma once

#include "instructions/simt/threads_of_block.h"

namespace belay::simt {

// Decides whose turn it is among a block's threads. Of those that can go on, the ones at the earliest stop
// do. So threads that took different branches join up again as soon as they can, as they do on the card.
class Team {
 public:
  void start(const Call& call, ThreadsOfBlock& threads, uint32_t size);
  // Returns true when all threads have finished, or false when for some time they have only watched memory.
  bool run();

  Exchange& exchange() { return exchange_; }

 private:
  const ThreadsOfBlock::Stop& stop_of(const Bunch& bunch) const { return threads_->stop(bunch.stop); }

  void find_bunches();
  bool choose_earliest();
  void hold_back_for_polling_lanes();
  void meet_in_warps();
  bool choose_barriers();
  bool is_complete(uint32_t first, uint32_t end, uint32_t group_size) const;
  void choose_polling();
  void bring(const Bunch& bunch);

  Call call_{nullptr, nullptr, nullptr};
  ThreadsOfBlock* threads_ = nullptr;
  uint32_t size_ = 0;
  std::vector<Bunch> bunches_;  // All unfinished threads, by rank.
  std::vector<Bunch> chosen_;   // Those whose turn it is.
  alignas(64) Exchange exchange_;
};

}  // namespace belay::simt
