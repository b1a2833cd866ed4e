// How much temporary space the routines need. The reference says which need none, and which need it in
// proportion to their input, but gives no amounts. Belay's routines use none, so each asks for the least that
// the reference allows: a tiling that leaves room for the card's amount then leaves room for Belay's.
#pragma once

#include <algorithm>

#include "adv_api/math/algorithms.h"
#include "adv_api/utils/options.h"
#include "adv_api/utils/types.h"
#include "tiling/platform/platform_ascendc.h"

namespace belay {

constexpr uint32_t kTemporaryBytes = 256;  // One repeat.

}  // namespace belay

namespace AscendC {

// Each takes the routine's name, then the types of the parameters that come before the results.
#define BELAY_FIXED_SIZES(function, bytes, ...)                                                          \
  inline bool function(__VA_ARGS__ uint32_t& maxValue, uint32_t& minValue, bool = false, bool = false) { \
    maxValue = minValue = bytes;                                                                         \
    return true;                                                                                         \
  }
#define BELAY_SIZES(name, ...) \
  BELAY_FIXED_SIZES(Get##name##MaxMinTmpSize, belay::kTemporaryBytes, __VA_ARGS__, )
#define BELAY_EACH_SIZE(name, ...)                                                      \
  inline uint32_t Get##name##MaxTmpSize(__VA_ARGS__) { return belay::kTemporaryBytes; } \
  inline uint32_t Get##name##MinTmpSize(__VA_ARGS__) { return belay::kTemporaryBytes; }
// The reference's formulas divide by maxLiveNodeCount.
#define BELAY_FACTORS(name, ...)                                                                           \
  inline void Get##name##TmpBufferFactorSize(__VA_ARGS__ uint32_t& maxLiveNodeCount, uint32_t& extraBuf) { \
    maxLiveNodeCount = 1;                                                                                  \
    extraBuf = 0;                                                                                          \
  }
#define BELAY_SHAPE const TensorShape&
#define BELAY_PLATFORM const platform_ascendc::PlatformAscendC&

#define BELAY_ELEMENTWISE(name) BELAY_SIZES(name, BELAY_SHAPE, uint32_t, bool) BELAY_FACTORS(name, uint32_t, )
// The second argument comes first in both functions.
#define BELAY_ELEMENTWISE_WITH(name, First) \
  BELAY_SIZES(name, First, BELAY_SHAPE, uint32_t, bool) BELAY_FACTORS(name, First, uint32_t, )
#define BELAY_BY_CHIP(name) BELAY_ELEMENTWISE_WITH(name, BELAY_PLATFORM)
// Where the reference ties the most that a routine can use to its factors.
#define BELAY_PROPORTIONAL(name, ...)                                                          \
  inline void Get##name##MaxMinTmpSize(BELAY_SHAPE srcShape, uint32_t typeSize, __VA_ARGS__) { \
    minValue = belay::kTemporaryBytes;                                                         \
    maxValue = std::max<uint32_t>(minValue, srcShape.GetShapeSize() * typeSize);               \
  }                                                                                            \
  BELAY_FACTORS(name, uint32_t, )
#define BELAY_RESULTS uint32_t &maxValue, uint32_t &minValue

// clang-format off
BELAY_PROPORTIONAL(Acosh, bool, BELAY_RESULTS) BELAY_PROPORTIONAL(Asinh, bool, BELAY_RESULTS)
BELAY_PROPORTIONAL(Atanh, bool, BELAY_RESULTS) BELAY_PROPORTIONAL(Digamma, bool, BELAY_RESULTS)
BELAY_PROPORTIONAL(GeGLU, bool, BELAY_RESULTS) BELAY_PROPORTIONAL(SwiGLU, BELAY_RESULTS, bool)

BELAY_ELEMENTWISE(Acos) BELAY_ELEMENTWISE(Asin) BELAY_ELEMENTWISE(Atan) BELAY_ELEMENTWISE(Axpy)
BELAY_ELEMENTWISE(Ceil) BELAY_ELEMENTWISE(Clamp) BELAY_ELEMENTWISE(Cos) BELAY_ELEMENTWISE(Cosh)
BELAY_ELEMENTWISE(Erf) BELAY_ELEMENTWISE(Erfc) BELAY_ELEMENTWISE(Exp) BELAY_ELEMENTWISE(Floor)
BELAY_ELEMENTWISE(Fmod) BELAY_ELEMENTWISE(Frac) BELAY_ELEMENTWISE(Hypot) BELAY_ELEMENTWISE(Lgamma)
BELAY_ELEMENTWISE(ReGlu) BELAY_ELEMENTWISE(Sigmoid) BELAY_ELEMENTWISE(Sign) BELAY_ELEMENTWISE(Sin)
BELAY_ELEMENTWISE(Sinh) BELAY_ELEMENTWISE(Tan) BELAY_ELEMENTWISE(Tanh) BELAY_ELEMENTWISE(Trunc)
BELAY_ELEMENTWISE(Xor)
BELAY_BY_CHIP(BitwiseAnd) BELAY_BY_CHIP(BitwiseNot) BELAY_BY_CHIP(BitwiseOr) BELAY_BY_CHIP(BitwiseXor)
BELAY_BY_CHIP(Fma) BELAY_BY_CHIP(IsInf) BELAY_BY_CHIP(IsNan) BELAY_BY_CHIP(LogicalAnd)
BELAY_BY_CHIP(LogicalAnds) BELAY_BY_CHIP(LogicalNot) BELAY_BY_CHIP(LogicalOr) BELAY_BY_CHIP(LogicalOrs)
BELAY_BY_CHIP(LogicalXor) BELAY_BY_CHIP(Rint) BELAY_BY_CHIP(Round) BELAY_BY_CHIP(SinCos)
BELAY_BY_CHIP(Where)
BELAY_ELEMENTWISE_WITH(Cos, const CosConfig&) BELAY_ELEMENTWISE_WITH(Sin, const SinConfig&)
BELAY_SIZES(Power, BELAY_SHAPE, BELAY_SHAPE, bool, uint32_t, bool)
BELAY_FACTORS(Power, bool, bool, bool, uint32_t,)
BELAY_SIZES(Gelu, BELAY_SHAPE, uint32_t)
BELAY_EACH_SIZE(Gelu, BELAY_SHAPE, uint32_t)

BELAY_EACH_SIZE(SoftMax, BELAY_SHAPE, uint32_t, bool)
BELAY_EACH_SIZE(LogSoftMax, BELAY_SHAPE, uint32_t, bool)
BELAY_EACH_SIZE(SoftMaxFlash, BELAY_SHAPE, uint32_t, bool, bool)
BELAY_EACH_SIZE(SoftMaxFlashV2, BELAY_SHAPE, uint32_t, uint32_t, bool, bool = false, bool = false)
BELAY_SIZES(SoftMaxFlashV3, BELAY_SHAPE, uint32_t, uint32_t)
BELAY_EACH_SIZE(SoftMaxGrad, BELAY_SHAPE, uint32_t, bool, bool)

BELAY_SIZES(BatchNorm, BELAY_SHAPE, BELAY_SHAPE, uint32_t, bool)
BELAY_SIZES(DeepNorm, BELAY_SHAPE, uint32_t, bool, bool)
BELAY_SIZES(GroupNorm, BELAY_SHAPE, uint32_t, bool, uint32_t)
BELAY_SIZES(LayerNorm, BELAY_SHAPE, uint32_t, bool)
BELAY_SIZES(LayerNorm, BELAY_SHAPE, uint32_t, bool, bool, bool)
BELAY_SIZES(LayerNormGrad, BELAY_SHAPE, uint32_t, bool)
BELAY_SIZES(LayerNormGradBeta, BELAY_SHAPE, uint32_t, bool)
BELAY_SIZES(Normalize, BELAY_SHAPE, uint32_t, uint32_t, bool, bool, bool)
BELAY_SIZES(RmsNorm, BELAY_SHAPE, uint32_t)
BELAY_SIZES(WelfordFinalize, BELAY_SHAPE, uint32_t, bool)
BELAY_SIZES(WelfordUpdate, BELAY_SHAPE, uint32_t, uint32_t, bool, bool)

BELAY_SIZES(ReduceAll, BELAY_SHAPE, TensorDataType, ReducePattern, bool, bool)
BELAY_SIZES(ReduceAny, BELAY_SHAPE, TensorDataType, ReducePattern, bool, bool)
BELAY_SIZES(ReduceMax, BELAY_SHAPE, TensorDataType, ReducePattern, bool, bool)
BELAY_SIZES(ReduceMean, BELAY_SHAPE, TensorDataType, ReducePattern, bool, bool)
BELAY_SIZES(ReduceMin, BELAY_SHAPE, TensorDataType, ReducePattern, bool, bool)
BELAY_SIZES(ReduceProd, BELAY_SHAPE, TensorDataType, ReducePattern, bool, bool)
BELAY_SIZES(ReduceSum, BELAY_SHAPE, TensorDataType, ReducePattern, bool, bool)
BELAY_SIZES(ReduceXorSum, BELAY_SHAPE, uint32_t, bool)
BELAY_SIZES(Sum, uint32_t, uint32_t, bool)
BELAY_SIZES(Mean, uint32_t, uint32_t, uint32_t, bool)
BELAY_FACTORS(Mean, uint32_t,)
BELAY_SIZES(CumSum, BELAY_SHAPE, uint32_t, bool, bool)

BELAY_SIZES(Sort, BELAY_SHAPE, TensorDataType, TensorDataType, bool, const SortConfig&)
BELAY_SIZES(TopK, BELAY_PLATFORM, int32_t, int32_t, bool, bool, TopKMode, bool, uint32_t)
BELAY_SIZES(TopK, int32_t, int32_t, int32_t, bool, bool, TopKMode, bool, TensorDataType, const TopKConfig&)

BELAY_SIZES(BroadCast, BELAY_PLATFORM, BELAY_SHAPE, BELAY_SHAPE, uint32_t, bool)
BELAY_SIZES(Pad, BELAY_SHAPE, uint32_t)
BELAY_SIZES(UnPad, BELAY_PLATFORM, BELAY_SHAPE, uint32_t)
BELAY_SIZES(Transpose, BELAY_SHAPE, uint32_t, uint32_t)
BELAY_SIZES(ConfusionTranspose, BELAY_SHAPE, uint32_t, uint32_t)
BELAY_SIZES(TransData, BELAY_PLATFORM, BELAY_SHAPE, BELAY_SHAPE, TensorDataType, const TransDataConfig&)

BELAY_SIZES(DropOut, BELAY_SHAPE, uint32_t, bool)
BELAY_EACH_SIZE(DropOut, BELAY_SHAPE, uint32_t, bool)
BELAY_SIZES(Select, BELAY_SHAPE, BELAY_SHAPE, uint32_t, BELAY_SHAPE, uint32_t, bool)
BELAY_EACH_SIZE(Select, BELAY_SHAPE, BELAY_SHAPE, uint32_t, BELAY_SHAPE, uint32_t, bool)
BELAY_SIZES(SelectWithBytesMask, BELAY_SHAPE, BELAY_SHAPE, uint32_t, BELAY_SHAPE, uint32_t, bool)
BELAY_EACH_SIZE(SelectWithBytesMask, BELAY_SHAPE, BELAY_SHAPE, uint32_t, BELAY_SHAPE, uint32_t, bool)

BELAY_SIZES(AscendQuant, BELAY_SHAPE, uint32_t)
BELAY_FACTORS(AscendQuant,)
BELAY_SIZES(Quantize, BELAY_SHAPE, uint32_t)
BELAY_FACTORS(Quantize,)
BELAY_SIZES(AscendDequant, BELAY_SHAPE, uint32_t)
BELAY_FACTORS(AscendDequant, BELAY_SHAPE,)
BELAY_SIZES(Dequantize, BELAY_SHAPE, uint32_t)
BELAY_FACTORS(Dequantize, BELAY_SHAPE,)
BELAY_SIZES(AscendAntiQuant, BELAY_SHAPE, BELAY_SHAPE, bool, TensorDataType, TensorDataType)
BELAY_EACH_SIZE(AscendAntiQuant, BELAY_SHAPE, BELAY_SHAPE, bool, TensorDataType, TensorDataType)
BELAY_FACTORS(AscendAntiQuant, BELAY_SHAPE, BELAY_SHAPE, bool, TensorDataType, TensorDataType,)
BELAY_SIZES(AntiQuantize, BELAY_SHAPE, BELAY_SHAPE, bool, TensorDataType, TensorDataType)
BELAY_FACTORS(AntiQuantize, BELAY_SHAPE, BELAY_SHAPE, TensorDataType, TensorDataType,)

BELAY_FIXED_SIZES(GetArangeMaxMinTmpSize, 0,)
BELAY_FIXED_SIZES(GetArithProgressionMaxMinTmpSize, 0,)
BELAY_FIXED_SIZES(GetSiluTmpSize, 0, BELAY_SHAPE, uint32_t, bool,)
BELAY_FIXED_SIZES(GetSwishTmpSize, 0, BELAY_SHAPE, uint32_t, bool,)

// Of the logarithms only Log2 of halves needs any.
#define BELAY_LOGARITHM(name, needs_space)                                                                    \
  inline void Get##name##MaxMinTmpSize(BELAY_SHAPE, uint32_t typeSize, bool, BELAY_RESULTS) {                 \
    maxValue = minValue = (needs_space) && typeSize == 2 ? belay::kTemporaryBytes : 0;                        \
  }                                                                                                           \
  inline void Get##name##TmpBufferFactorSize(uint32_t typeSize, uint32_t& maxLiveNodeCount, uint32_t& extraBuf) { \
    maxLiveNodeCount = (needs_space) && typeSize == 2;                                                        \
    extraBuf = 0;                                                                                             \
  }
BELAY_LOGARITHM(Log, false) BELAY_LOGARITHM(Log10, false) BELAY_LOGARITHM(Log2, true)

// A full sort merges back and forth between its result and a buffer of the same size.
inline uint32_t GetSortTmpSize(BELAY_PLATFORM, uint32_t elemCount, uint32_t /*dataTypeSize*/) {
  return 8 * elemCount;
}
inline uint32_t GetConcatTmpSize(BELAY_PLATFORM, uint32_t, uint32_t) { return belay::kTemporaryBytes; }

// clang-format on

#undef BELAY_LOGARITHM
#undef BELAY_RESULTS
#undef BELAY_PROPORTIONAL
#undef BELAY_BY_CHIP
#undef BELAY_ELEMENTWISE_WITH
#undef BELAY_ELEMENTWISE
#undef BELAY_PLATFORM
#undef BELAY_SHAPE
#undef BELAY_FACTORS
#undef BELAY_EACH_SIZE
#undef BELAY_SIZES
#undef BELAY_FIXED_SIZES

}  // namespace AscendC
