// Conversions of pairs of 8-bit floats.
#pragma once

#include "simt_api/narrow_floats.h"

enum __asc_fp8_interpretation_t { __ASC_E4M3, __ASC_E5M2 };
enum __asc_saturation_t { __ASC_NOSAT, __ASC_SATFINITE };
using __asc_fp8x2_storage_t = unsigned short;

BELAY_PAIR_NARROWING(__float22hif82_rna, NearestAway, hifloat8x2_t, float2)
BELAY_PAIR_NARROWING(__float22hif82_rh, Hybrid, hifloat8x2_t, float2)
BELAY_PAIR_NARROWING(__half22hif82_rna, NearestAway, hifloat8x2_t, half2)
BELAY_PAIR_NARROWING(__half22hif82_rh, Hybrid, hifloat8x2_t, half2)

inline float2 __hif822float2(hifloat8x2_t x) { return {x.x, x.y}; }
inline float2 __e4m3x22float2(float8_e4m3x2_t x) { return {x.x, x.y}; }
inline float2 __e5m2x22float2(float8_e5m2x2_t x) { return {x.x, x.y}; }
inline half2 __hif822half2(hifloat8x2_t x) { return __builtin_convertvector(__hif822float2(x), half2); }

inline __asc_fp8x2_storage_t __asc_cvt_float2_to_fp8x2(float2 x, __asc_saturation_t saturate,
                                                       __asc_fp8_interpretation_t interpretation) {
  const auto encode = [=](float value) {
    return belay::encode_float(
        interpretation == __ASC_E4M3 ? belay::ElementType::F8E4M3 : belay::ElementType::F8E5M2, value,
        belay::Rounding::NearestEven,
        saturate == __ASC_SATFINITE ? belay::Overflow::Saturate : belay::Overflow::Natural);
  };
  return encode(x.x) | encode(x.y) << 8;
}
