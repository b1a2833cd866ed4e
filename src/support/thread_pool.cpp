#include "belay/support/thread_pool.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "support/settings.h"
#include "support/spin.h"

namespace belay {
namespace {

// A thread that lives as long as the process, and serves one team at a time.
class Helper {
 public:
  Helper() : thread_([this] { serve(); }) {}

  void offer(const FunctionRef<void(unsigned)>& work, unsigned team_size) {
    work_ = &work;
    team_size_ = team_size;
    keep_off(sched_getcpu());
    enter(Phase::Offered);
  }

  // Takes the offer back, or waits for the work to end.
  void dismiss() {
    Phase offered = Phase::Offered;
    if (!phase_.compare_exchange_strong(offered, Phase::Idle)) wait_while(Phase::Working);
  }

 private:
  enum class Phase { Idle, Offered, Working };

  void serve() {
    pthread_setname_np(pthread_self(), "belay-cores");
    for (;;) {
      wait_while(Phase::Idle);
      Phase offered = Phase::Offered;
      if (!phase_.compare_exchange_strong(offered, Phase::Working)) continue;
      (*work_)(team_size_);
      enter(Phase::Idle);
    }
  }

  // While another library's threads spin, the kernel wakes a helper on its caller's CPU, and leaves it there.
  void keep_off(int cpu) {
    if (std::exchange(avoided_cpu_, cpu) == cpu) return;
    cpu_set_t cpus;
    if (sched_getaffinity(0, sizeof cpus, &cpus) != 0 || CPU_COUNT(&cpus) < 2) return;
    CPU_CLR(cpu, &cpus);
    pthread_setaffinity_np(thread_.native_handle(), sizeof cpus, &cpus);
  }

  void enter(Phase phase) {
    phase_ = phase;
    phase_.notify_all();
  }

  void wait_while(Phase phase) {
    // To yield between two short loops would hand the CPU to any other library's idle, spinning threads.
    constexpr std::chrono::microseconds kHoldsOn{40};
    if (!spin_briefly([&] { return phase_ != phase; }, kHoldsOn)) phase_.wait(phase);
  }

  std::atomic<Phase> phase_ = Phase::Idle;
  const FunctionRef<void(unsigned)>* work_ = nullptr;
  unsigned team_size_ = 0;
  int avoided_cpu_ = -1;
  std::thread thread_;
};

class Pool {
 public:
  // Up to `count` helpers. The pool grows to the largest single request, so teams do not multiply threads.
  std::vector<Helper*> hire(unsigned count) {
    const std::lock_guard lock(mutex_);
    for (; size_ < count; ++size_) idle_.push_back(new Helper);
    const auto first = idle_.end() - std::min<ptrdiff_t>(count, std::ssize(idle_));
    std::vector<Helper*> hired(first, idle_.end());
    idle_.erase(first, idle_.end());
    return hired;
  }

  void release(const std::vector<Helper*>& helpers) {
    const std::lock_guard lock(mutex_);
    idle_.insert(idle_.end(), helpers.begin(), helpers.end());
  }

 private:
  std::mutex mutex_;
  std::vector<Helper*> idle_;
  unsigned size_ = 0;
};

Pool& pool() {
  static Pool* instance = [] {
    // A child process has none of its parent's threads.
    pthread_atfork(nullptr, nullptr, [] { instance = new Pool; });
    return new Pool;
  }();
  return *instance;
}

}  // namespace

void run_as_team(unsigned max_threads, FunctionRef<void(unsigned)> work) {
  if (max_threads <= 1) return work(1);
  const std::vector<Helper*> helpers = pool().hire(max_threads - 1);
  const unsigned team_size = helpers.size() + 1;
  for (Helper* helper : helpers) helper->offer(work, team_size);
  work(team_size);
  for (Helper* helper : helpers) helper->dismiss();
  pool().release(helpers);
}

void parallel_for(uint64_t count, FunctionRef<void(uint64_t)> work) {
  std::atomic<uint64_t> next = 0;
  run_as_team(std::min<uint64_t>(count, settings().threads), [&](unsigned) {
    for (uint64_t index; (index = next.fetch_add(1, std::memory_order_relaxed)) < count;) work(index);
  });
}

}  // namespace belay
