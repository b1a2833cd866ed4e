// The strides of the repeat forms, and the constants that go with them.
#pragma once

#include "basic_api/constants.h"
#include "belay/instructions/coverage.h"

namespace AscendC {

constexpr uint64_t FULL_MASK = ~uint64_t{0};
constexpr uint64_t MASK_PLACEHOLDER = 0;
constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {0, 0};

struct UnaryRepeatParams {
  constexpr UnaryRepeatParams() {}
  constexpr UnaryRepeatParams(uint16_t dstBlkStride, uint16_t srcBlkStride, uint8_t dstRepStride,
                              uint8_t srcRepStride, bool halfBlock = false)
      : dstBlkStride(dstBlkStride),
        srcBlkStride(srcBlkStride),
        dstRepStride(dstRepStride),
        srcRepStride(srcRepStride),
        halfBlock(halfBlock) {}

  uint32_t blockNumber = DEFAULT_BLK_NUM;
  uint16_t dstBlkStride = DEFAULT_BLK_STRIDE;
  uint16_t srcBlkStride = DEFAULT_BLK_STRIDE;
  uint8_t dstRepStride = DEFAULT_REPEAT_STRIDE;
  uint8_t srcRepStride = DEFAULT_REPEAT_STRIDE;
  bool repeatStrideMode = false;
  bool strideSizeMode = false;
  bool halfBlock = false;
};

struct BinaryRepeatParams {
  constexpr BinaryRepeatParams() {}
  constexpr BinaryRepeatParams(uint8_t dstBlkStride, uint8_t src0BlkStride, uint8_t src1BlkStride,
                               uint8_t dstRepStride, uint8_t src0RepStride, uint8_t src1RepStride)
      : dstBlkStride(dstBlkStride),
        src0BlkStride(src0BlkStride),
        src1BlkStride(src1BlkStride),
        dstRepStride(dstRepStride),
        src0RepStride(src0RepStride),
        src1RepStride(src1RepStride) {}

  uint32_t blockNumber = DEFAULT_BLK_NUM;
  uint8_t dstBlkStride = DEFAULT_BLK_STRIDE;
  uint8_t src0BlkStride = DEFAULT_BLK_STRIDE;
  uint8_t src1BlkStride = DEFAULT_BLK_STRIDE;
  uint8_t dstRepStride = DEFAULT_REPEAT_STRIDE;
  uint8_t src0RepStride = DEFAULT_REPEAT_STRIDE;
  uint8_t src1RepStride = DEFAULT_REPEAT_STRIDE;
  bool repeatStrideMode = false;
  bool strideSizeMode = false;
};

}  // namespace AscendC
