#pragma once

#include <hwy/cache_control.h>

#include <chrono>
#include <thread>

namespace belay {

// Watches for `ready` for about as long as sleeping and being woken would take. Returns whether it came.
// After `holds_on` it lets other threads have the CPU between looks.
template <class Predicate>
bool spin_briefly(const Predicate& ready, std::chrono::microseconds holds_on = {}) {
  constexpr std::chrono::microseconds kPatience{100};
  if (ready()) return true;
  const auto start = std::chrono::steady_clock::now();
  while (!ready()) {
    const auto waited = std::chrono::steady_clock::now() - start;
    if (waited > kPatience) return false;
    waited < holds_on ? hwy::Pause() : std::this_thread::yield();
  }
  return true;
}

}  // namespace belay
