// The high-level library, but for Matmul, which programs include by name.
#pragma once

#include "adv_api/activation/gates.h"
#include "adv_api/activation/softmax.h"
#include "adv_api/filter/filter.h"
#include "adv_api/index/arithprogression.h"
#include "adv_api/math/philox.h"
#include "adv_api/normalization/normalization.h"
#include "adv_api/pad/broadcast.h"
#include "adv_api/pad/pad.h"
#include "adv_api/quantization/dequantize.h"
#include "adv_api/quantization/quantize.h"
#include "adv_api/reduce/reduce.h"
#include "adv_api/sort/sort.h"
#include "adv_api/transpose/transpose.h"
