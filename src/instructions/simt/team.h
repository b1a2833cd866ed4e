#pragma once

#include <array>
#include <deque>
#include <vector>

#include "belay/instructions/simt/threads.h"
#include "device/core.h"

namespace belay::simt {

// Takes turns among a block's threads once one of them has waited. That first one stays on the core's stack,
// and resumes the others from there. A warp runs for as long as it can before the next does.
class Team {
 public:
  Team();
  ~Team();

  // The calling thread is the first to wait; those before it have finished.
  void start(ThreadBlock& block);

  Meeting& meet_warp(uint64_t value, Place place);
  const uint64_t* meet_group(const Call& call, uint32_t size, uint64_t value);
  void yield();
  // The thread on the core's stack has finished.
  void finish();

 private:
  // Each set has a bit for each lane.
  struct Warp {
    uint32_t unfinished, ready, meeting, grouped, yielded;
    Meeting met;
  };
  struct Thread {
    Dim3 index;
    Fiber* fiber;
    uint32_t waits_at;  // A place's order, or a group's size.
    uint64_t value;
    const void* site;
  };

  static constexpr uint32_t kNobody = ~0U;
  // The card gives a thread about 1 KiB. The rest is for the library's calls, and sets the tops of the stacks
  // apart in the host's caches.
  static constexpr size_t kStackBytes = (128 << 10) + 320;

  Warp& current_warp() { return warps_[current_ / kWarpSize]; }
  uint32_t current_bit() const { return 1U << current_ % kWarpSize; }

  void wait();
  void run_others();
  uint32_t next_thread();
  void release_meeting(Warp& warp, Thread* lanes);
  bool release_groups();
  void start_next_round();
  Fiber& take_fiber();
  static void run_thread(void* self);

  ThreadBlock* block_ = nullptr;
  uint32_t size_ = 0, warp_count_ = 0;
  uint32_t resident_ = 0;  // The thread on the core's stack.
  uint32_t current_ = 0;
  uint32_t turn_ = 0;             // The warp that is running.
  bool thread_finished_ = false;  // In this round of the warps.
  std::array<Warp, kMostThreads / kWarpSize> warps_;
  std::array<Thread, kMostThreads> threads_;
  std::array<uint64_t, kMostThreads> group_values_;
  // One mapping without guard pages: a mapping for each would soon reach the system's limit.
  std::byte* stacks_;
  std::deque<Fiber> fibers_;
  std::vector<Fiber*> idle_fibers_;
};

}  // namespace belay::simt
