#pragma once

#include "belay/routines/cube_tiling.h"

namespace AscendC {
namespace tiling {
// A struct, because projects declare it ahead as one.
struct TCubeTiling : belay::CubeTiling {};
}  // namespace tiling
}  // namespace AscendC

using AscendC::tiling::TCubeTiling;
