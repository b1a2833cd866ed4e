// The bfloat16 functions of SIMT threads.
#pragma once

#include "simt_api/narrow_floats.h"

BELAY_NARROW_CONVERSIONS(bfloat16, bfloat162, bfloat16_t, bfloat16x2_t)
BELAY_FOR_ROUNDINGS(BELAY_CONVERSION, __half2bfloat16, bfloat16_t, half)
BELAY_FOR_ROUNDINGS(BELAY_NARROWING, __bfloat162half, half, bfloat16_t)

#define ASCRT_INF_BF16 __ushort_as_bfloat16(0x7F80)
#define ASCRT_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7F7F)
#define ASCRT_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define ASCRT_NAN_BF16 __ushort_as_bfloat16(0x7FFF)
#define ASCRT_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define ASCRT_ONE_BF16 __ushort_as_bfloat16(0x3F80)
#define ASCRT_ZERO_BF16 __ushort_as_bfloat16(0x0000)
