// The tiling structures of the high-level APIs, as kernels see them.
#pragma once

#include "kernel_tiling/cube_tiling.h"
