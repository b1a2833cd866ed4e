// What Conv3d's tiling function tells its kernel.
#pragma once

#include <cstdint>

namespace Conv3d {

constexpr int64_t kC0 = 16;  // Channels in one plane of the blocked formats.
// One product multiplies at most this many output positions, output channels and inputs per position.
constexpr int64_t kMaxPositions = 224, kMaxChannels = 128, kMaxDepth = 144;
constexpr int64_t kPatchPixels = 12288;  // 384 KiB of L1.

struct Axis {
  int64_t input, window, stride, pad, dilation;
  int64_t output;
  int64_t tile;  // Output positions in a tile.
  int64_t taps;  // Places in the window that one patch of the input serves: all, or one.
};

// A tile is either whole rows of one output plane or part of one row, so it is contiguous in y.
struct Tiling {
  int64_t batch, inputPlanes, outputChannels;
  Axis d, h, w;
  int64_t planesInPatch;
  int64_t tiles;
};

}  // namespace Conv3d
