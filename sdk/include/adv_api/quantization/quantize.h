// From floats to narrow types.
#pragma once

#include "adv_api/quantization/rescaling.h"

namespace AscendC {

// The vendor has two structs of this name: for counts known at compile time, and for the 950's policies.
struct AscendQuantConfig {
  constexpr AscendQuantConfig(uint32_t count, uint32_t offsets, uint32_t scales, uint32_t scratch_bytes)
      : calcCount(count), offsetCount(offsets), scaleCount(scales), workLocalSize(scratch_bytes) {}
  constexpr AscendQuantConfig(bool has_offset, int32_t group_axis = 1, RoundMode mode = RoundMode::CAST_RINT)
      : hasOffset(has_offset), kDim(group_axis), roundMode(mode) {}

  uint32_t calcCount = 0, offsetCount = 0, scaleCount = 0, workLocalSize = 0;
  bool hasOffset = false;
  int32_t kDim = 1;
  RoundMode roundMode = RoundMode::CAST_RINT;
};
inline constexpr AscendQuantConfig ASCEND_QUANT_DEFAULT_CFG{0, 0, 0, 0};

}  // namespace AscendC

namespace belay {

// To int8_t the card computes in half.
template <class To, class From, class Scale, class Offset>
BELAY_API void quantize_channels(const AscendC::LocalTensor<To>& dst, const AscendC::LocalTensor<From>& src,
                                 const Scale& scale, const Offset& offset, uint32_t channels, uint32_t count,
                                 const Region& scratch) {
  static_assert(is_routine_float<From> && (std::is_same_v<To, int8_t> || __NPU_ARCH__ == 3510),
                "AscendQuant does not take these types on this chip");
  rescale<Rescale::Quantize>(
      "AscendQuant", dst, src, scale, offset, true,
      {FactorScope::Channel, rows_in(count, channels), channels}, scratch,
      std::is_same_v<To, int8_t> && !std::is_same_v<From, bfloat16_t> ? ElementType::F16 : ElementType::F32);
}

}  // namespace belay

namespace AscendC {

// The forms for each tensor and each channel, under the given template head.
#define BELAY_ASCEND_QUANT(head, To, T)                                                                \
  BELAY_ROUTINE(head, (const LocalTensor<To>& dst, const LocalTensor<T>& src),                         \
                (float scale, float offset, uint32_t count),                                           \
                { belay::quantize_channels(dst, src, scale, offset, count, count, scratch); })         \
  BELAY_ROUTINE(                                                                                       \
      head, (const LocalTensor<To>& dst, const LocalTensor<T>& src), (float scale, float offset),      \
      { belay::quantize_channels(dst, src, scale, offset, src.GetSize(), src.GetSize(), scratch); })   \
  BELAY_ROUTINE(head, (const LocalTensor<To>& dst, const LocalTensor<T>& src),                         \
                (const LocalTensor<T>& scale, const T offset, uint32_t scaleCount, uint32_t count),    \
                { belay::quantize_channels(dst, src, scale, offset, scaleCount, count, scratch); })    \
  BELAY_ROUTINE(head, (const LocalTensor<To>& dst, const LocalTensor<T>& src),                         \
                (const LocalTensor<T>& scale, const LocalTensor<T>& offset, uint32_t scaleCount,       \
                 uint32_t /*offsetCount*/, uint32_t count),                                            \
                { belay::quantize_channels(dst, src, scale, offset, scaleCount, count, scratch); })    \
  BELAY_ROUTINE(                                                                                       \
      head, (const LocalTensor<To>& dst, const LocalTensor<T>& src),                                   \
      (const LocalTensor<T>& scale, const T offset),                                                   \
      { belay::quantize_channels(dst, src, scale, offset, scale.GetSize(), src.GetSize(), scratch); }) \
  BELAY_ROUTINE(                                                                                       \
      head, (const LocalTensor<To>& dst, const LocalTensor<T>& src),                                   \
      (const LocalTensor<T>& scale, const LocalTensor<T>& offset),                                     \
      { belay::quantize_channels(dst, src, scale, offset, scale.GetSize(), src.GetSize(), scratch); })
BELAY_ASCEND_QUANT((template <class T, bool isReuseSource = false,
                              const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG>
                    BELAY_API void AscendQuant),
                   int8_t, T)

#if __NPU_ARCH__ == 3510
BELAY_ASCEND_QUANT((template <class To, class T, bool isReuseSource = false> BELAY_API void AscendQuant), To,
                   T)

enum class AscendQuantPolicy : int32_t { PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP };

struct AscendQuantParam {
  uint32_t m, n, calCount, groupSize = 0;
};

BELAY_ROUTINE((template <class To, class T, class ScaleT, bool isReuseSource = false,
                         const AscendQuantConfig& config, const AscendQuantPolicy& policy, class Offset>
               BELAY_API void AscendQuant),
              (const LocalTensor<To>& dst, const LocalTensor<T>& src),
              (const LocalTensor<ScaleT>& scale, const Offset& offset, const AscendQuantParam& para), {
                constexpr auto kConfig = config;
                belay::rescale<belay::Rescale::Quantize>(
                    "AscendQuant", dst, src, scale, offset, kConfig.hasOffset,
                    {belay::FactorScope(policy), belay::rows_in(para.calCount, para.n), para.n,
                     para.groupSize, kConfig.kDim == 0},
                    scratch, belay::ElementType::F32, kConfig.roundMode);
              })

enum class QuantizePolicy : int32_t { PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP };

struct QuantizeConfig {
  QuantizePolicy policy;
  bool hasOffset;
  RoundMode roundMode = RoundMode::CAST_RINT;
  int32_t kDim = 1;
};

struct QuantizeParams {
  uint32_t m, n, groupSize = 0;
};

BELAY_ROUTINE((template <const QuantizeConfig& config, class To, class T, class Scale, class Offset>
               BELAY_API void Quantize),
              (const LocalTensor<To>& dst, const LocalTensor<T>& src),
              (const Scale& scale, const Offset& offset, const QuantizeParams& params), {
                constexpr auto kConfig = config;
                belay::rescale<belay::Rescale::Quantize>("Quantize", dst, src, scale, offset,
                                                         kConfig.hasOffset,
                                                         {belay::FactorScope(kConfig.policy), params.m,
                                                          params.n, params.groupSize, kConfig.kDim == 0},
                                                         scratch, belay::ElementType::F32, kConfig.roundMode);
              })
#endif
#undef BELAY_ASCEND_QUANT

}  // namespace AscendC
