#pragma once

#include <chrono>
#include <thread>

namespace belay {

// Watches for `ready` for about as long as sleeping and being woken would take. Returns whether it came.
template <class Predicate>
bool spin_briefly(const Predicate& ready) {
  constexpr std::chrono::microseconds kPatience{100};
  if (ready()) return true;
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  while (!ready()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::yield();
  }
  return true;
}

}  // namespace belay
