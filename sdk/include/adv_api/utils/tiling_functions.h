// The host's tiling for the structured routines. Belay's routines take a whole tensor in one piece, so these
// record its shape and leave the fields that describe the card's loops at zero.
#pragma once

#include "adv_api/utils/temporary_sizes.h"
#include "adv_api/utils/tiling_records.h"

namespace AscendC {

void SoftMaxTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize,
                       tiling::SoftMaxTiling& tiling);
void LogSoftMaxTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize,
                          tiling::LogSoftMaxTiling& tiling);
void SoftMaxFlashTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize,
                            tiling::SoftMaxTiling& tiling, bool isUpdate = false);
void SoftMaxFlashV2TilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize1, uint32_t dataTypeSize2,
                              uint32_t localWorkSpaceSize, tiling::SoftMaxTiling& tiling, bool isUpdate,
                              bool isBasicBlock = false, bool isFlashOutputBrc = false);
void SoftMaxFlashV3TilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize1, uint32_t dataTypeSize2,
                              uint32_t localWorkSpaceSize, tiling::SoftMaxTiling& tiling, bool isUpdate,
                              bool isBasicBlock = false);
void SoftMaxGradTilingFunc(const TensorShape& srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize,
                           tiling::SoftMaxTiling& tiling, bool isFront = false);
bool IsBasicBlockInSoftMax(const tiling::SoftMaxTiling& tiling, uint32_t dataTypeSize = 2);

// These shapes are {B, S, H as stored, H}.
void GetLayerNormNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                              bool isReuseSource, tiling::LayerNormTiling& tiling);
void GetLayerNormNDTillingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                               bool isReuseSource, tiling::LayerNormTiling& tiling);
void GetLayerNormGradNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                  bool isReuseSource, tiling::LayerNormGradTiling& tiling);
void GetLayerNormGradBetaNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize,
                                      uint32_t typeSize, bool isReuseSource,
                                      tiling::LayerNormGradBetaTiling& tiling);

void GetLayerNormNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                              bool isReuseSource, bool isComputeRstd,
                              tiling::LayerNormSeparateTiling& tiling);
bool GetRmsNormTilingInfo(const TensorShape& srcShape, const TensorShape& originSrcShape,
                          uint32_t stackBufferByteSize, uint32_t typeSize, tiling::RmsNormTiling& tiling,
                          bool isBasicBlock = false);
bool GetDeepNormTilingInfo(const TensorShape& srcShape, const TensorShape& originSrcShape,
                           uint32_t stackBufferSize, uint32_t typeSize, bool isReuseSource, bool isBasicBlock,
                           tiling::DeepNormTiling& tiling);
bool GetBatchNormNDTilingInfo(const TensorShape& srcShape, const TensorShape& originSrcShape,
                              uint32_t stackBufferByteSize, uint32_t typeSize, bool isReuseSource,
                              tiling::BatchNormTiling& tiling, bool isBasicBlock = false);
void GetGroupNormNDTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                              bool isReuseSource, uint32_t groupNum, tiling::GroupNormTiling& tiling);

bool TopKTilingFunc(const platform_ascendc::PlatformAscendC& platform, int32_t inner, int32_t outter,
                    int32_t k, uint32_t dataTypeSize, bool isInitIndex, TopKMode mode, bool isLargest,
                    tiling::TopkTiling& tiling);

void PadTilingFunc(const TensorShape& srcShape, const TensorShape& oriSrcShape, uint32_t stackBufferSize,
                   uint32_t typeSize, tiling::PadTiling& tiling);
void UnPadTilingFunc(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                     tiling::UnPadTiling& tiling);

void GetTransposeTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                            uint32_t transposeType, tiling::ConfusionTransposeTiling& tiling);
void GetConfusionTransposeTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                     uint32_t transposeType, tiling::ConfusionTransposeTiling& tiling);
void GetConfusionTransposeOnlyTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize,
                                         uint32_t typeSize, tiling::ConfusionTransposeTiling& tiling);

}  // namespace AscendC
