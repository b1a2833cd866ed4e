// What broadcast tiling tells the kernel.
#pragma once

#include "ascendc/host_api/tiling/template_argument.h"
#include "belay/expression/tiles.h"

// The card has a schedule for each of these modes. Belay uses the first; 999 stands for an operator's own.
#define BELAY_BROADCAST_MODES 1, 2, 101, 102, 103, 104, 109, 201, 202, 301, 302, 303, 304, 305
#define BRC_TEMP_SCH_MODE_KEY_DECL(name) \
  ASCENDC_TPL_UINT_DECL(name, 16, ASCENDC_TPL_UI_LIST, BELAY_BROADCAST_MODES, 999)
#define BRC_TEMP_SCH_MODE_KEY_SEL(name) ASCENDC_TPL_UINT_SEL(name, ASCENDC_TPL_UI_LIST, BELAY_BROADCAST_MODES)
#define BRC_TEMP_SCH_CUSTOM_MODE_KEY_SEL(name) ASCENDC_TPL_UINT_SEL(name, ASCENDC_TPL_UI_LIST, 999)

namespace belay::dag {

struct BroadcastTiling {
  GraphAxes space;
  uint64_t scalars[kMaxGraphScalars];
};

}  // namespace belay::dag

namespace Ops::Base {

constexpr int64_t BROADCAST_MAX_DIMS = belay::kMaxGraphAxes;

}  // namespace Ops::Base
