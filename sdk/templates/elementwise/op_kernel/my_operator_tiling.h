// What the tiling function tells the kernel.
#pragma once

#include <cstdint>

constexpr int kInputs = 2;
constexpr int64_t kTileLength = 4096;  // Six buffers of this many floats fit every chip's UB.

struct MyOperatorTiling {
  int64_t length;
  float alpha;
};
