// What reduction tiling tells the kernel.
#pragma once

#include "belay/expression/tiles.h"

namespace Ops::Base {

struct ReduceOpTilingData {
  belay::GraphAxes kept;
  belay::GraphAxes reduced;
  float meanVar;  // One over the number of elements that go into each result.
};

}  // namespace Ops::Base
