#pragma once

#include "belay/routines/cube_tiling.h"

namespace AscendC {
namespace tiling {
using TCubeTiling = belay::CubeTiling;
}
}  // namespace AscendC

using AscendC::tiling::TCubeTiling;
