// The host side of the high-level APIs.
#pragma once

// Programs rely on getting these from here.
#include <iostream>

#include "securec.h"

#include "adv_api/matmul/matmul_tiling.h"
#include "adv_api/utils/tiling_functions.h"
