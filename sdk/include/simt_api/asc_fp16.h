// The half functions of SIMT threads.
#pragma once

#include "simt_api/narrow_floats.h"

BELAY_NARROW_CONVERSIONS(half, half2, half, half2)
BELAY_NARROWING(__float2half_ro, Odd, half, float)
BELAY_PAIR_NARROWING(__float22half2_ro, Odd, half2, float2)
BELAY_FOR_ROUNDINGS(BELAY_SATURATING, __int2half, half, int)
BELAY_FOR_ROUNDINGS(BELAY_SATURATING, __uint2half, half, unsigned)

#define ASCRT_INF_FP16 __ushort_as_half(0x7C00)
#define ASCRT_MAX_NORMAL_FP16 __ushort_as_half(0x7BFF)
#define ASCRT_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define ASCRT_NAN_FP16 __ushort_as_half(0x7FFF)
#define ASCRT_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define ASCRT_ONE_FP16 __ushort_as_half(0x3C00)
#define ASCRT_ZERO_FP16 __ushort_as_half(0x0000)
