// What the tiling function tells the kernel.
#pragma once

#include <cstdint>

constexpr int kInputs = 2;
constexpr int64_t kTileLength = 4096;  // Six buffers of this many floats fit every chip's UB.
constexpr int kMaxRank = 8;

// Axes are listed from the innermost out. A tile is a piece of one row of y.
struct MyOperatorTiling {
  int64_t lengths[kMaxRank];
  int64_t strides[kInputs][kMaxRank];  // Zero where an input is broadcast.
  int64_t tilesPerRow;
  int64_t tiles;
  int32_t rank;
  float alpha;
};
