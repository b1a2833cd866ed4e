// What elementwise tiling tells the kernel.
#pragma once

#include "ascendc/host_api/tiling/template_argument.h"
#include "belay/expression/tiles.h"

namespace Ops::Base {

struct EleBaseTilingData {
  int64_t dim0;  // Elements in all.
  int64_t coreNum;
  int64_t blockNum;
  uint64_t scheMode;  // Belay has one, which is 0.
};

// On the card these trade detail for size.
using EleBaseTilingDataV2 = EleBaseTilingData;
using EleBaseTilingData16B = EleBaseTilingData;

struct EleBaseTilingData32B : EleBaseTilingData {
  uint64_t scalarData[belay::kMaxGraphScalars];
};

}  // namespace Ops::Base
