// AscendC::Std: the part of the C++ library that kernels may use.
#pragma once

#include "utils/std/algorithm.h"
#include "utils/std/cmath.h"
#include "utils/std/tuple.h"
#include "utils/std/type_traits.h"
#include "utils/std/utility.h"
