#pragma once

#include <array>
#include <deque>

#include "instructions/simt/threads_of_block.h"
#include "support/fiber.h"

namespace belay::simt {

// Runs a thread's function as it is written. A thread keeps a fiber only while it waits.
class FiberThreads final : public ThreadsOfBlock {
 public:
  FiberThreads();
  ~FiberThreads() override;

  void start(const Call& call, ThreadFunction function, const void* closure);
  void advance(Bunch bunch) override;
  // From the running thread.
  void wait_at(const Stop& stop);

 private:
  // The card gives a thread about 1 KiB. The rest is for the library's calls, and sets the tops of the stacks
  // apart in the host's caches.
  static constexpr size_t kStackBytes = (128 << 10) + 320;

  Fiber& take_fiber();
  void run_thread() const;

  Call call_{nullptr, nullptr, nullptr};
  ThreadFunction function_ = nullptr;
  const void* closure_ = nullptr;
  uint32_t running_ = 0;
  std::array<uint8_t, kMostThreads> stop_numbers_;
  std::array<Fiber*, kMostThreads> fiber_of_;
  // One mapping without guard pages: a mapping for each would soon reach the system's limit.
  std::byte* stacks_;
  std::deque<Fiber> fibers_;
  std::vector<Fiber*> idle_fibers_;
};

}  // namespace belay::simt
