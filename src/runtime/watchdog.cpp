#include "runtime/watchdog.h"

#include <fmt/format.h>
#include <unistd.h>

#include <mutex>
#include <thread>
#include <vector>

namespace belay {
namespace {

constexpr std::chrono::seconds kPatience{30};

std::mutex launches_mutex;

// Never destroyed: the thread outlives static objects.
std::vector<WatchedLaunch*>& launches() {
  static auto& running = *[] {
    std::thread([] {
      for (;; WatchedLaunch::make_round()) std::this_thread::sleep_for(kPatience);
    }).detach();
    return new std::vector<WatchedLaunch*>;
  }();
  return running;
}

}  // namespace

WatchedLaunch::WatchedLaunch(const char* kernel) : kernel_(kernel) {
  const std::lock_guard lock(launches_mutex);
  launches().push_back(this);
}

WatchedLaunch::~WatchedLaunch() {
  const std::lock_guard lock(launches_mutex);
  std::erase(launches(), this);
}

void WatchedLaunch::make_round() {
  const std::lock_guard lock(launches_mutex);
  for (WatchedLaunch* launch : launches()) {
    if (++launch->rounds_ != 2) continue;
    fmt::print(stderr,
               "belay: note: kernel {} has been running for over {} s. If you suspect an endless loop, "
               "this shows where it is: gdb -p {} -batch -ex 'thread apply all bt'\n",
               launch->kernel_, kPatience.count(), getpid());
  }
}

}  // namespace belay
