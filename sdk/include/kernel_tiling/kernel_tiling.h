// The tiling structures of the high-level APIs, as kernels see them.
#pragma once

#include "kernel_tiling/cube_tiling.h"
#include "kernel_tiling/routine_tiling.h"

#define BELAY_USING(name, fields) using AscendC::tiling::name;
BELAY_FOR_EACH_ROUTINE_TILING(BELAY_USING)
#undef BELAY_USING
