#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <vector>

#include "belay/device/kernel.h"
#include "device/fault.h"

namespace belay::testing {

struct KernelShape {
  uint32_t blocks = 1;
#ifdef __DAV_CUBE__
  uint8_t cubes_per_block = 1;
  uint8_t vectors_per_block = 0;
#else
  uint8_t cubes_per_block = 0;
  uint8_t vectors_per_block = 1;
#endif
#ifdef __NPU_ARCH__
  Arch arch = Arch{__NPU_ARCH__};
#else
  Arch arch = Arch::Dav2201;
#endif
  unsigned threads = 2;
  bool auto_sync = true;
};

// Runs `body` on every core with checks on, and returns what was found, without repeats. Host memory serves
// as global memory.
std::vector<Fault> faults_of(const KernelShape& shape, const std::function<void()>& body);

// The same, and fails the test if anything was found.
void run_kernel(const KernelShape& shape, const std::function<void()>& body);

// Succeeds if there are faults, all under `rule`, and one's message contains `text`.
::testing::AssertionResult reports(const std::vector<Fault>& faults, Rule rule, const std::string& text = "");

}  // namespace belay::testing
