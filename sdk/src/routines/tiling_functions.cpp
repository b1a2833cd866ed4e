#include "adv_api/utils/tiling_functions.h"

#include "belay/routines/softmax_tiling.h"
#include "belay/support/arithmetic.h"

namespace AscendC {
namespace {

uint32_t last_extent(const TensorShape& shape) { return shape.GetDim(shape.GetDimNum() - 1); }

uint32_t leading_extents(const TensorShape& shape) {
  uint32_t product = 1;
  for (size_t axis = 0; axis + 1 < shape.GetDimNum(); ++axis) product *= shape.GetDim(axis);
  return product;
}

template <class Tiling>
Tiling layer_tiling(const TensorShape& shape, uint32_t valid_columns) {
  Tiling tiling;
  tiling.bLength = shape.GetDim(0);
  tiling.sLength = shape.GetDim(1);
  tiling.hLength = shape.GetDim(2);
  tiling.originalHLength = valid_columns != 0 ? valid_columns : tiling.hLength;
  return tiling;
}

bool are_whole_blocks(uint32_t count, uint32_t element_bytes) { return count * element_bytes % 32 == 0; }

}  // namespace

void SoftMaxTilingFunc(const TensorShape& shape, uint32_t element_bytes, uint32_t,
                       tiling::SoftMaxTiling& tiling) {
  tiling =
      belay::softmax_tiling<tiling::SoftMaxTiling>(leading_extents(shape), last_extent(shape), element_bytes);
}

void LogSoftMaxTilingFunc(const TensorShape& shape, uint32_t element_bytes, uint32_t,
                          tiling::LogSoftMaxTiling& tiling) {
  tiling = belay::softmax_tiling<tiling::LogSoftMaxTiling>(leading_extents(shape), last_extent(shape),
                                                           element_bytes);
}

void SoftMaxFlashTilingFunc(const TensorShape& shape, uint32_t element_bytes, uint32_t room,
                            tiling::SoftMaxTiling& tiling, bool) {
  SoftMaxTilingFunc(shape, element_bytes, room, tiling);
}

void SoftMaxFlashV2TilingFunc(const TensorShape& shape, uint32_t, uint32_t statistic_bytes, uint32_t room,
                              tiling::SoftMaxTiling& tiling, bool, bool, bool) {
  SoftMaxTilingFunc(shape, statistic_bytes, room, tiling);
}

void SoftMaxFlashV3TilingFunc(const TensorShape& shape, uint32_t, uint32_t statistic_bytes, uint32_t room,
                              tiling::SoftMaxTiling& tiling, bool, bool) {
  SoftMaxTilingFunc(shape, statistic_bytes, room, tiling);
}

void SoftMaxGradTilingFunc(const TensorShape& shape, uint32_t element_bytes, uint32_t room,
                           tiling::SoftMaxTiling& tiling, bool) {
  SoftMaxTilingFunc(shape, element_bytes, room, tiling);
}

bool IsBasicBlockInSoftMax(const tiling::SoftMaxTiling& tiling, uint32_t element_bytes) {
  return tiling.srcM % 8 == 0 && tiling.srcK % 64 == 0 && tiling.srcK < 2048 &&
         tiling.srcK * element_bytes >= 256;
}

void GetLayerNormNDTilingInfo(const TensorShape& shape, uint32_t, uint32_t, bool,
                              tiling::LayerNormTiling& tiling) {
  tiling = layer_tiling<tiling::LayerNormTiling>(shape, shape.GetDim(3));
  tiling.meanVarSize = tiling.bLength * tiling.sLength;
  tiling.inputXSize = tiling.meanVarSize * tiling.hLength;
  tiling.lastDimValueBack = 1.0f / tiling.originalHLength;
}

void GetLayerNormNDTillingInfo(const TensorShape& shape, uint32_t room, uint32_t element_bytes, bool reuses,
                               tiling::LayerNormTiling& tiling) {
  GetLayerNormNDTilingInfo(shape, room, element_bytes, reuses, tiling);
}

void GetLayerNormGradNDTilingInfo(const TensorShape& shape, uint32_t room, uint32_t, bool,
                                  tiling::LayerNormGradTiling& tiling) {
  tiling = layer_tiling<tiling::LayerNormGradTiling>(shape, shape.GetDim(3));
  tiling.stackBufferSize = room;
}

void GetLayerNormGradBetaNDTilingInfo(const TensorShape& shape, uint32_t room, uint32_t, bool,
                                      tiling::LayerNormGradBetaTiling& tiling) {
  tiling = layer_tiling<tiling::LayerNormGradBetaTiling>(shape, shape.GetDim(3));
  tiling.stackBufferSize = room;
  tiling.bsLength = tiling.bLength * tiling.sLength;
  tiling.bshLength = tiling.bsLength * tiling.hLength;
}

void GetLayerNormNDTilingInfo(const TensorShape& shape, uint32_t, uint32_t, bool, bool,
                              tiling::LayerNormSeparateTiling& tiling) {
  tiling = {.aLength = leading_extents(shape), .rLength = last_extent(shape)};
}

bool GetRmsNormTilingInfo(const TensorShape& shape, const TensorShape& original, uint32_t,
                          uint32_t element_bytes, tiling::RmsNormTiling& tiling, bool) {
  tiling = layer_tiling<tiling::RmsNormTiling>(shape, last_extent(original));
  tiling.reciprocalOfHLength = 1.0f / tiling.originalHLength;
  return shape.GetDimNum() == 3 && are_whole_blocks(tiling.hLength, element_bytes);
}

bool GetDeepNormTilingInfo(const TensorShape& shape, const TensorShape& original, uint32_t,
                           uint32_t element_bytes, bool, bool, tiling::DeepNormTiling& tiling) {
  tiling = layer_tiling<tiling::DeepNormTiling>(shape, last_extent(original));
  return shape.GetDimNum() == 3 && are_whole_blocks(tiling.hLength, element_bytes);
}

bool GetBatchNormNDTilingInfo(const TensorShape& shape, const TensorShape& original, uint32_t,
                              uint32_t element_bytes, bool, tiling::BatchNormTiling& tiling, bool) {
  tiling = {.originalBLength = uint32_t(original.GetDim(0)),
            .meanVarSize = uint32_t(shape.GetDim(1) * shape.GetDim(2))};
  return shape.GetDimNum() == 3 && are_whole_blocks(tiling.meanVarSize, element_bytes);
}

void GetGroupNormNDTilingInfo(const TensorShape& shape, uint32_t, uint32_t element_bytes, bool,
                              uint32_t groups, tiling::GroupNormTiling& tiling) {
  tiling = {.n = uint32_t(shape.GetDim(0)),
            .c = uint32_t(shape.GetDim(1)),
            .hw = uint32_t(shape.GetDim(2) * shape.GetDim(3)),
            .g = groups};
  if (groups == 0 || element_bytes == 0) return;
  tiling.d = tiling.c / groups;
  tiling.hwAlignSize = belay::round_up(tiling.hw * element_bytes, 32) / element_bytes;
}

bool TopKTilingFunc(const platform_ascendc::PlatformAscendC&, int32_t inner, int32_t outter, int32_t k,
                    uint32_t, bool, TopKMode mode, bool, tiling::TopkTiling& tiling) {
  tiling = {.tmpLocalSize = belay::kTemporaryBytes, .allDataSize = inner * outter, .innerDataSize = inner};
  tiling.kAlignFourBytes = belay::round_up(k, 8);
  tiling.kAlignTwoBytes = belay::round_up(k, 16);
  return inner % 32 == 0 && 1 <= k && k <= inner && (mode == TOPK_NORMAL || inner == 32);
}

void PadTilingFunc(const TensorShape& shape, const TensorShape& original, uint32_t, uint32_t,
                   tiling::PadTiling& tiling) {
  tiling = {.srcHeight = leading_extents(shape),
            .srcWidth = last_extent(shape),
            .srcOriWidth = last_extent(original)};
}

void UnPadTilingFunc(const TensorShape& shape, uint32_t, uint32_t, tiling::UnPadTiling& tiling) {
  tiling = {.srcHeight = leading_extents(shape), .srcWidth = last_extent(shape)};
}

// A matrix is recorded as a batch of one.
void GetTransposeTilingInfo(const TensorShape& shape, uint32_t, uint32_t, uint32_t,
                            tiling::ConfusionTransposeTiling& tiling) {
  const auto extent = [&](size_t axis) { return uint32_t(shape.GetDim(axis)); };
  tiling = shape.GetDimNum() == 2
               ? tiling::ConfusionTransposeTiling{1, extent(0), extent(1)}
               : tiling::ConfusionTransposeTiling{extent(0), extent(1), extent(2), extent(3)};
}

void GetConfusionTransposeTilingInfo(const TensorShape& shape, uint32_t room, uint32_t element_bytes,
                                     uint32_t type, tiling::ConfusionTransposeTiling& tiling) {
  GetTransposeTilingInfo(shape, room, element_bytes, type, tiling);
}

void GetConfusionTransposeOnlyTilingInfo(const TensorShape& shape, uint32_t room, uint32_t element_bytes,
                                         tiling::ConfusionTransposeTiling& tiling) {
  GetTransposeTilingInfo(shape, room, element_bytes, 0, tiling);
}

}  // namespace AscendC
