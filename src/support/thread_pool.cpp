#include "belay/support/thread_pool.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "support/settings.h"
#include "support/spin.h"

namespace belay {
namespace {

// Each line that a helper must fetch from its caller's cache, one after another, delays its start.
constexpr size_t kCacheLineBytes = 64;

using TeamWork = FunctionRef<void(unsigned team_size, unsigned seat)>;

// A thread that lives as long as the process, and serves one team at a time.
class alignas(kCacheLineBytes) Helper {
 public:
  Helper() : thread_([this] { serve(); }) {}

  void offer(TeamWork work, unsigned team_size, unsigned seat) {
    work_ = work;
    team_size_ = team_size;
    seat_ = seat;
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
      (*work_)(team_size_, seat_);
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
  std::optional<TeamWork> work_;
  unsigned team_size_ = 0, seat_ = 0;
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

// Each thread starts with its seat's index, so that the same data meets the same cache in call after call.
// What a latecomer has not begun by the end is taken by the others.
class alignas(kCacheLineBytes) Indices {
 public:
  Indices(uint64_t count, FunctionRef<void(uint64_t)> work) : count_(count), work_(work) {}

  void operator()(unsigned team_size, unsigned seat) const {
    const unsigned reserved = std::min(team_size, 64u);
    if (seat < reserved) try_reserved(seat);
    while (reserved + taken_.load(std::memory_order_relaxed) < count_) {
      const uint64_t index = reserved + taken_.fetch_add(1, std::memory_order_relaxed);
      if (index < count_) work_(index);
    }
    for (unsigned index = 1; index < reserved; ++index)
      if ((begun_.load(std::memory_order_relaxed) >> index & 1) == 0) try_reserved(index);
  }

 private:
  void try_reserved(unsigned index) const {
    if (index == 0 || (begun_.fetch_or(uint64_t{1} << index, std::memory_order_relaxed) >> index & 1) == 0)
      work_(index);
  }

  uint64_t count_;
  FunctionRef<void(uint64_t)> work_;
  mutable std::atomic<uint64_t> begun_ = 0, taken_ = 0;
};

}  // namespace

void run_as_team(unsigned max_threads, TeamWork work) {
  if (max_threads <= 1) return work(1, 0);
  const std::vector<Helper*> helpers = pool().hire(max_threads - 1);
  const unsigned team_size = helpers.size() + 1;
  for (unsigned seat = 1; seat < team_size; ++seat) helpers[seat - 1]->offer(work, team_size, seat);
  work(team_size, 0);
  for (Helper* helper : helpers) helper->dismiss();
  pool().release(helpers);
}

void parallel_for(uint64_t count, FunctionRef<void(uint64_t)> work) {
  if (count != 0) run_as_team(std::min<uint64_t>(count, settings().threads), Indices(count, work));
}

}  // namespace belay
