// What reduction tiling tells the kernel.
#pragma once

#include "belay/expression/tiles.h"

namespace Ops::Base {

struct ReduceOpTilingData {
  belay::GraphAxes kept;
  belay::GraphAxes reduced;
  float meanVar;  // One over the number of elements that go into each result.

  // For a kernel that writes the results itself, as a flat array, where there is nothing to reduce.
  uint64_t outSize;
  uint64_t ubFactorA, basicBlock;               // A tile's elements, and its bytes.
  uint64_t factorATotalCnt, factorACntPerCore;  // Tiles.
  int32_t coreNum;
};

}  // namespace Ops::Base
