#pragma once

#include <cstdint>

namespace belay::simt {

constexpr uint32_t kWarpSize = 32;
constexpr uint32_t kMostThreads = 2048;  // In a block.

}  // namespace belay::simt
