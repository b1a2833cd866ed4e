// How sums are converted on their way out of L0C.
#pragma once

#include "belay/instructions/cube.h"

// Name, value, source type, result type, scales, rounding.
#define BELAY_QUANT_MODES(X)                                \
  X(NoQuant, 0, F32, F32, None, NearestEven)                \
  X(F322F16, 1, F32, F16, None, NearestEven)                \
  X(VQF322HIF8_PRE, 2, F32, HiF8, PerColumn, NearestAway)   \
  X(QF322HIF8_PRE, 3, F32, HiF8, Shared, NearestAway)       \
  X(VQF322HIF8_PRE_HYBRID, 4, F32, HiF8, PerColumn, Hybrid) \
  X(QF322HIF8_PRE_HYBRID, 5, F32, HiF8, Shared, Hybrid)     \
  X(VREQ8, 8, I32, I8, PerColumn, NearestEven)              \
  X(REQ8, 9, I32, I8, Shared, NearestEven)                  \
  X(VDEQF16, 10, I32, F16, PerColumn, NearestEven)          \
  X(DEQF16, 11, I32, F16, Shared, NearestEven)              \
  X(VQF322FP8_PRE, 12, F32, F8E4M3, PerColumn, NearestEven) \
  X(QF322FP8_PRE, 13, F32, F8E4M3, Shared, NearestEven)     \
  X(VQF322F32_PRE, 14, F32, F32, PerColumn, NearestEven)    \
  X(QF322F32_PRE, 15, F32, F32, Shared, NearestEven)        \
  X(F322BF16, 16, F32, BF16, None, NearestEven)             \
  X(VQF322B8_PRE, 23, F32, I8, PerColumn, NearestEven)      \
  X(QF322B8_PRE, 24, F32, I8, Shared, NearestEven)          \
  X(VQF322F16_PRE, 31, F32, F16, PerColumn, NearestEven)    \
  X(QF322F16_PRE, 32, F32, F16, Shared, NearestEven)        \
  X(VQF322BF16_PRE, 33, F32, BF16, PerColumn, NearestEven)  \
  X(QF322BF16_PRE, 34, F32, BF16, Shared, NearestEven)      \
  X(VQS322BF16_PRE, 35, I32, BF16, PerColumn, NearestEven)  \
  X(QS322BF16_PRE, 36, I32, BF16, Shared, NearestEven)

#define BELAY_ENUMERATOR(name, value, ...) name = value,
enum QuantMode_t : uint32_t { BELAY_QUANT_MODES(BELAY_ENUMERATOR) };
#undef BELAY_ENUMERATOR

namespace belay {

constexpr Quantization quantization_of(QuantMode_t mode) {
  switch (mode) {
#define BELAY_CASE(name, value, from, to, scale, rounding) \
  case name:                                               \
    return {#name, ElementType::from, ElementType::to, Quantization::Scale::scale, Rounding::rounding};
    BELAY_QUANT_MODES(BELAY_CASE)
#undef BELAY_CASE
  }
  return {"an unknown mode", ElementType::Bool, ElementType::F32, Quantization::Scale::None};
}

}  // namespace belay

#undef BELAY_QUANT_MODES
