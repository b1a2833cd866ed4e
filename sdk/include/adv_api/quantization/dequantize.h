// From wide integers, or from narrow types, back to floats.
#pragma once

#include "adv_api/quantization/rescaling.h"

namespace AscendC {

enum class DeQuantMode : uint8_t { DEQUANT_WITH_SINGLE_ROW, DEQUANT_WITH_MULTI_ROW };

struct DequantParams {
  uint32_t m, n, calCount;
};

struct AntiQuantShapeInfo {
  uint32_t offsetHeight = 0, offsetWidth = 0, scaleHeight = 0, scaleWidth = 0;
};

}  // namespace AscendC

namespace belay {

template <AscendC::DeQuantMode mode, class To, class Scale>
BELAY_API void dequantize_rows(const AscendC::LocalTensor<To>& dst, const AscendC::LocalTensor<int32_t>& src,
                               const Scale& scale, AscendC::DequantParams shape, const Region& scratch) {
  static_assert(is_one_of<To, half, bfloat16_t, float>, "AscendDequant makes half, bfloat16_t or float");
  const uint32_t count = shape.calCount;
  if (mode == AscendC::DeQuantMode::DEQUANT_WITH_SINGLE_ROW && shape.m == 1 && count != 0 &&
      count * sizeof(To) % kBlockBytes == 0 && shape.n % count == 0)
    shape = {shape.n / count, count, count};
  rescale("AscendDequant", {rows_of(dst, shape.m, count, block_aligned(shape.n, element_type_of<To>)),
                            rows_of(src, shape.m, count, shape.n),
                            factor_of(scale, {FactorScope::Channel, shape.m, count}),
                            {},
                            false,
                            ElementType::F32,
                            Rounding::NearestEven,
                            scratch});
}

// The source is [k, n], or [n, k] if transposed, and its groups run along k.
template <bool is_transposed, class To, class From, class Scale, class Offset>
BELAY_API void anti_quantize(const AscendC::LocalTensor<To>& dst, const AscendC::LocalTensor<From>& src,
                             const Scale& scale, const Offset& offset, uint32_t k,
                             const AscendC::AntiQuantShapeInfo& info, const Region& scratch) {
  static_assert(is_one_of<To, half, bfloat16_t>, "AscendAntiQuant makes half or bfloat16_t");
  const uint32_t n = rows_in(src.GetSize(), k);
  uint32_t group = k;
  if constexpr (std::is_same_v<Scale, AscendC::LocalTensor<fp8_e8m0_t>>) {
    group = 32;
  } else if constexpr (AscendC::is_local_tensor_v<Scale>) {
    const AscendC::ShapeInfo own = scale.GetShapeInfo();
    const uint32_t given = is_transposed ? info.scaleWidth : info.scaleHeight;
    group = rows_in(k, given != 0 ? given : own.shapeDim == 2 ? own.shape[is_transposed] : 1);
  }
  rescale<Rescale::AntiQuantize>(
      "AscendAntiQuant", dst, src, scale, offset, true,
      {FactorScope::Group, is_transposed ? n : k, is_transposed ? k : n, group, !is_transposed}, scratch,
      std::is_same_v<To, half> && storage_bits<From> == 8 ? ElementType::F16 : ElementType::F32);
}

}  // namespace belay

namespace AscendC {

BELAY_ROUTINE((template <class To, class ScaleT, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>
               BELAY_API void AscendDequant),
              (const LocalTensor<To>& dst, const LocalTensor<int32_t>& src, const LocalTensor<ScaleT>& scale),
              (DequantParams params), { belay::dequantize_rows<mode>(dst, src, scale, params, scratch); })

BELAY_ROUTINE((template <class To, class ScaleT, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>
               BELAY_API void AscendDequant),
              (const LocalTensor<To>& dst, const LocalTensor<int32_t>& src, const ScaleT scale),
              (DequantParams params), { belay::dequantize_rows<mode>(dst, src, scale, params, scratch); })

BELAY_ROUTINE((template <class To, class ScaleT, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>
               BELAY_API void AscendDequant),
              (const LocalTensor<To>& dst, const LocalTensor<int32_t>& src, const LocalTensor<ScaleT>& scale),
              (uint32_t calCount),
              { belay::dequantize_rows<mode>(dst, src, scale, {1, src.GetSize(), calCount}, scratch); })

template <class To, class ScaleT, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>
BELAY_API void AscendDequant(const LocalTensor<To>& dst, const LocalTensor<int32_t>& src,
                             const LocalTensor<ScaleT>& scale,
                             const LocalTensor<uint8_t>& sharedTmpBuffer = {}) {
  AscendDequant<To, ScaleT, mode>(dst, src, scale, sharedTmpBuffer, scale.GetSize());
}

BELAY_ROUTINE((template <class From, class To, bool isTranspose> BELAY_API void AscendAntiQuant),
              (const LocalTensor<To>& dst, const LocalTensor<From>& src, const LocalTensor<To>& offset,
               const LocalTensor<To>& scale),
              (uint32_t k, const AntiQuantShapeInfo& info = {}),
              { belay::anti_quantize<isTranspose>(dst, src, scale, offset, k, info, scratch); })

BELAY_ROUTINE((template <class From, class To, bool isTranspose> BELAY_API void AscendAntiQuant),
              (const LocalTensor<To>& dst, const LocalTensor<From>& src, const To offset, const To scale),
              (uint32_t k, const AntiQuantShapeInfo& info = {}),
              { belay::anti_quantize<isTranspose>(dst, src, scale, offset, k, info, scratch); })

BELAY_ROUTINE((template <class From, class To, bool isTranspose, class ScaleT>
               BELAY_API void AscendAntiQuant),
              (const LocalTensor<To>& dst, const LocalTensor<From>& src, const LocalTensor<ScaleT>& scale),
              (uint32_t k, const AntiQuantShapeInfo& info = {}),
              { belay::anti_quantize<isTranspose>(dst, src, scale, 0, k, info, scratch); })

template <class From, class To, bool isTranspose>
BELAY_API void AscendAntiQuant(const LocalTensor<To>& dst, const LocalTensor<From>& src, const To scale,
                               const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t k,
                               const AntiQuantShapeInfo& info = {}) {
  belay::anti_quantize<isTranspose>(dst, src, scale, 0, k, info, belay::region_of(sharedTmpBuffer));
}

#if __NPU_ARCH__ == 3510
enum class AscendDeQuantPolicy : int32_t { PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP };

struct AscendDeQuantConfig {
  bool hasOffset;
  int32_t kDim = 1;
};

struct AscendDeQuantParam {
  uint32_t m, n, calCount, groupSize = 0;
};

BELAY_ROUTINE((template <class To, class From, class ScaleT, const AscendDeQuantConfig& config,
                         const AscendDeQuantPolicy& policy>
               BELAY_API void AscendDequant),
              (const LocalTensor<To>& dst, const LocalTensor<From>& src, const LocalTensor<ScaleT>& scale,
               const LocalTensor<ScaleT>& offset),
              (const AscendDeQuantParam& para), {
                constexpr auto kConfig = config;
                belay::rescale<belay::Rescale::Dequantize>(
                    "AscendDequant", dst, src, scale, offset, false,
                    {belay::FactorScope(policy), belay::rows_in(para.calCount, para.n), para.n,
                     para.groupSize, kConfig.kDim == 0},
                    scratch);
              })

enum class AscendAntiQuantPolicy : int32_t { PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP };

struct AscendAntiQuantConfig {
  bool hasOffset;
  bool isTranspose;
  int32_t kDim = 1;
};

struct AscendAntiQuantParam {
  uint32_t m, n, calCount, groupSize = 0;
};

BELAY_ROUTINE((template <class To, class From, class ScaleT, const AscendAntiQuantConfig& config,
                         const AscendAntiQuantPolicy& policy>
               BELAY_API void AscendAntiQuant),
              (const LocalTensor<To>& dst, const LocalTensor<From>& src, const LocalTensor<ScaleT>& scale,
               const LocalTensor<ScaleT>& offset),
              (const AscendAntiQuantParam& para), {
                constexpr auto kConfig = config;
                belay::rescale<belay::Rescale::AntiQuantize>(
                    "AscendAntiQuant", dst, src, scale, offset, kConfig.hasOffset,
                    {belay::FactorScope(policy), belay::rows_in(para.calCount, para.n), para.n,
                     para.groupSize, (kConfig.kDim == 0) != kConfig.isTranspose},
                    scratch);
              })

// The newer routines, which share one form.
#define BELAY_RESCALING(name)                                                                               \
  enum class name##Policy : int32_t{PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP};                         \
  struct name##Config {                                                                                     \
    name##Policy policy;                                                                                    \
    bool hasOffset = false;                                                                                 \
    int32_t kDim = 1;                                                                                       \
  };                                                                                                        \
  struct name##Params {                                                                                     \
    uint32_t m, n, groupSize = 0;                                                                           \
  };                                                                                                        \
  BELAY_ROUTINE(                                                                                            \
      (template <const name##Config& config, class To, class From, class Scale, class Offset>               \
       BELAY_API void name),                                                                                \
      (const LocalTensor<To>& dst, const LocalTensor<From>& src, const Scale& scale, const Offset& offset), \
      (const name##Params& params), {                                                                       \
        constexpr auto kConfig = config;                                                                    \
        belay::rescale<belay::Rescale::name>(                                                               \
            #name, dst, src, scale, offset, kConfig.hasOffset,                                              \
            {belay::FactorScope(kConfig.policy), params.m, params.n, params.groupSize, kConfig.kDim == 0},  \
            scratch);                                                                                       \
      })
BELAY_RESCALING(Dequantize)
BELAY_RESCALING(AntiQuantize)
#undef BELAY_RESCALING
#endif

}  // namespace AscendC
