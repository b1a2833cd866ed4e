#pragma once

// The number types that the vendor's compiler builds in.

#include "belay/numerics/numbers.h"

using half = belay::Half;
using bfloat16_t = belay::BFloat16;
using float16_t = half;
using float32_t = float;

using hifloat8_t = belay::HiFloat8;
using float8_e4m3_t = belay::Float8E4M3;
using float8_e5m2_t = belay::Float8E5M2;
using float8_e8m0_t = belay::Float8E8M0;
using float4_e1m2x2_t = belay::Float4E1M2x2;
using float4_e2m1x2_t = belay::Float4E2M1x2;

using fp8_e4m3fn_t = float8_e4m3_t;
using fp8_e5m2_t = float8_e5m2_t;
using fp8_e8m0_t = float8_e8m0_t;
using fp4x2_e1m2_t = float4_e1m2x2_t;
using fp4x2_e2m1_t = float4_e2m1x2_t;

using int4b_t = belay::Int4;
using int4x2_t = belay::Int4x2;
// Hosts, and kernels for other chips, define their own.
#if defined(__NPU_ARCH__) && __NPU_ARCH__ == 3510
using complex32 = belay::Complex<half>;
using complex64 = belay::Complex<float>;
#endif

namespace AscendC {

using ::fp4x2_e1m2_t;
using ::fp4x2_e2m1_t;
using ::fp8_e4m3fn_t;
using ::fp8_e5m2_t;
using ::fp8_e8m0_t;
using ::int4b_t;
using belay::Complex;
using mx_fp8_e4m3_t = belay::MxFloat8E4M3;
using mx_fp8_e5m2_t = belay::MxFloat8E5M2;

enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };

enum class RoundMode : uint8_t {
  CAST_NONE,
  CAST_RINT,
  CAST_FLOOR,
  CAST_CEIL,
  CAST_ROUND,
  CAST_TRUNC,
  CAST_ODD,
  CAST_HYBRID,
  UNKNOWN = 0xFF
};

}  // namespace AscendC

namespace belay {

constexpr Rounding rounding_of(AscendC::RoundMode mode) {
  return rounding_of_mode(static_cast<uint8_t>(mode));
}

}  // namespace belay
