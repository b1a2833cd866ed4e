#pragma once

#include <functional>

#include "belay/device/kernel.h"

namespace belay::bench {

struct LaunchOptions {
  uint32_t blocks = 1;
  bool check = false;
  unsigned threads = 0;  // 0 for BELAY_THREADS.
#ifdef __DAV_CUBE__
  CoreKind kind = CoreKind::Cube;
#else
  CoreKind kind = CoreKind::Vector;
#endif
#ifdef __NPU_ARCH__
  Arch arch = Arch{__NPU_ARCH__};
#else
  Arch arch = Arch::Dav2201;
#endif
};

// Runs `body` on every core. Throws if anything is found: a faulty kernel's time means nothing.
void launch(const LaunchOptions& options, const std::function<void()>& body);

}  // namespace belay::bench
