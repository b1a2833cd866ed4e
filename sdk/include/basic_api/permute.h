// Vector instructions that move elements within UB.
#pragma once

#include "basic_api/constants.h"
#include "basic_api/tensor.h"
#include "belay/instructions/permute.h"

namespace belay {

// The A2 moves elements of 16 and 32 bits. The 950 adds those of 8 and 64.
template <class T>
constexpr unsigned moved_bytes() {
  constexpr unsigned kBytes = sizeof(AscendC::PrimT<T>);
  static_assert(__NPU_ARCH__ == 3510 || kBytes == 2 || kBytes == 4,
                "On this chip Copy, Brcb, Gather and GatherMask take elements of 16 or 32 bits");
  return kBytes;
}

}  // namespace belay

namespace AscendC {

struct CopyRepeatParams {
  constexpr CopyRepeatParams() {}
  constexpr CopyRepeatParams(uint16_t dst_block, uint16_t src_block, uint16_t dst_repeat, uint16_t src_repeat)
      : dstStride(dst_block), srcStride(src_block), dstRepeatSize(dst_repeat), srcRepeatSize(src_repeat) {}

  uint16_t dstStride = 0;
  uint16_t srcStride = 0;
  uint16_t dstRepeatSize = DEFAULT_REPEAT_STRIDE;
  uint16_t srcRepeatSize = DEFAULT_REPEAT_STRIDE;
};

template <class T, bool isSetMask = true>
BELAY_API void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, belay::MaskArgument mask,
                    uint8_t repeatTime, const CopyRepeatParams& params) {
  belay::copy_repeats("Copy", 8 * belay::moved_bytes<T>(), belay::region_of(dst),
                      {params.dstStride, params.dstRepeatSize}, belay::region_of(src),
                      {params.srcStride, params.srcRepeatSize}, belay::repeated<isSetMask>(mask, repeatTime));
}

struct BrcbRepeatParams {
  constexpr BrcbRepeatParams() {}
  constexpr BrcbRepeatParams(uint16_t block, uint16_t repeat) : dstBlkStride(block), dstRepStride(repeat) {}

  uint16_t dstBlkStride = DEFAULT_BLK_STRIDE;
  uint16_t dstRepStride = DEFAULT_REPEAT_STRIDE;
  // Reserved.
  uint32_t blockNumber = DEFAULT_BLK_NUM;
  uint8_t src0BlkStride = 1, src1BlkStride = 1, src0RepStride = 8, src1RepStride = 8;
  bool repeatStrideMode = false, strideSizeMode = false;
};

struct GatherRepeatParams : BrcbRepeatParams {
  using BrcbRepeatParams::BrcbRepeatParams;
};

template <class T>
BELAY_API void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t repeatTime,
                    const BrcbRepeatParams& params) {
  belay::broadcast_to_blocks("Brcb", belay::moved_bytes<T>(), belay::region_of(dst),
                             {params.dstBlkStride, params.dstRepStride}, belay::region_of(src), repeatTime);
}

template <class T>
BELAY_API void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                      const LocalTensor<uint32_t>& srcOffset, uint32_t srcBaseAddr, uint32_t count) {
  belay::gather_elements("Gather", belay::moved_bytes<T>(), belay::region_of(dst), DEFAULT_REPEAT_STRIDE,
                         belay::region_of(src), {belay::region_of(srcOffset), srcBaseAddr},
                         belay::counted(count));
}

template <class T>
BELAY_API void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                      const LocalTensor<uint32_t>& srcOffset, uint32_t srcBaseAddr, belay::MaskArgument mask,
                      uint8_t repeatTime, uint16_t dstRepStride) {
  belay::gather_elements("Gather", belay::moved_bytes<T>(), belay::region_of(dst), dstRepStride,
                         belay::region_of(src), {belay::region_of(srcOffset), srcBaseAddr},
                         belay::repeated(mask, repeatTime));
}

template <class T>
BELAY_API void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                       const LocalTensor<uint32_t>& offset, uint8_t repeatTime,
                       const GatherRepeatParams& params) {
  belay::gather_blocks("Gatherb", belay::region_of(dst), {params.dstBlkStride, params.dstRepStride},
                       belay::region_of(src), {belay::region_of(offset)}, repeatTime);
}

struct GatherMaskParams {
  constexpr GatherMaskParams() {}
  constexpr GatherMaskParams(uint8_t block, uint16_t times, uint16_t repeat, uint8_t pattern_repeat)
      : src0BlockStride(block),
        repeatTimes(times),
        src0RepeatStride(repeat),
        src1RepeatStride(pattern_repeat) {}

  uint8_t src0BlockStride = DEFAULT_BLK_STRIDE;
  uint16_t repeatTimes = 0;
  uint16_t src0RepeatStride = DEFAULT_REPEAT_STRIDE;
  uint8_t src1RepeatStride = DEFAULT_REPEAT_STRIDE;
};

enum class GatherMaskMode : uint8_t { VERSION_V1, VERSION_V2 };
constexpr GatherMaskMode defaultGatherMaskMode = GatherMaskMode::VERSION_V2;

template <class T, class U, GatherMaskMode = defaultGatherMaskMode>
BELAY_API void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0,
                          const LocalTensor<U>& src1Pattern, bool reduceMode, uint32_t mask,
                          const GatherMaskParams& params, uint64_t& rsvdCnt) {
  rsvdCnt =
      belay::gather_selected("GatherMask", belay::moved_bytes<T>(), belay::region_of(dst),
                             belay::region_of(src0), {params.src0BlockStride, params.src0RepeatStride},
                             reduceMode ? mask : belay::kRepeatBytes / sizeof(PrimT<T>), params.repeatTimes,
                             {0, belay::region_of(src1Pattern), params.src1RepeatStride});
  belay::set_counter_mode("GatherMask", false);
}

template <class T, GatherMaskMode = defaultGatherMaskMode>
BELAY_API void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, uint8_t src1Pattern,
                          bool reduceMode, uint32_t mask, const GatherMaskParams& params, uint64_t& rsvdCnt) {
  rsvdCnt = belay::gather_selected("GatherMask", belay::moved_bytes<T>(), belay::region_of(dst),
                                   belay::region_of(src0), {params.src0BlockStride, params.src0RepeatStride},
                                   reduceMode ? mask : belay::kRepeatBytes / sizeof(PrimT<T>),
                                   params.repeatTimes, {src1Pattern});
  belay::set_counter_mode("GatherMask", false);
}

#if __NPU_ARCH__ == 3510
template <class T, bool isSetMask = true>
BELAY_API void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  belay::copy_repeats("Copy", belay::storage_bits<PrimT<T>>, belay::region_of(dst), {}, belay::region_of(src),
                      {}, belay::counted(count));
}

template <class T>
BELAY_API void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                       const LocalTensor<uint32_t>& dstOffset, uint32_t dstBaseAddr, uint32_t count) {
  belay::scatter_elements("Scatter", sizeof(PrimT<T>), belay::region_of(dst), belay::region_of(src),
                          DEFAULT_REPEAT_STRIDE, {belay::region_of(dstOffset), dstBaseAddr},
                          belay::counted(count));
}

template <class T>
BELAY_API void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                       const LocalTensor<uint32_t>& dstOffset, uint32_t dstBaseAddr, belay::MaskArgument mask,
                       uint8_t repeatTime, uint8_t srcRepStride) {
  belay::scatter_elements("Scatter", sizeof(PrimT<T>), belay::region_of(dst), belay::region_of(src),
                          srcRepStride, {belay::region_of(dstOffset), dstBaseAddr},
                          belay::repeated(mask, repeatTime));
}

template <class T>
BELAY_API void Interleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src0,
                          const LocalTensor<T>& src1, int32_t count) {
  belay::interleave("Interleave", sizeof(PrimT<T>), {belay::region_of(dst0), belay::region_of(dst1)},
                    {belay::region_of(src0), belay::region_of(src1)}, count);
}

template <class T>
BELAY_API void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1,
                            const LocalTensor<T>& src0, const LocalTensor<T>& src1, int32_t count) {
  const belay::Region sources[] = {belay::region_of(src0), belay::region_of(src1)};
  belay::deinterleave("DeInterleave", sizeof(PrimT<T>), {belay::region_of(dst0), belay::region_of(dst1)},
                      sources, 2, count);
}

template <class T>
BELAY_API void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src,
                            int32_t srcCount) {
  const belay::Region source = belay::region_of(src);
  belay::deinterleave("DeInterleave", sizeof(PrimT<T>), {belay::region_of(dst0), belay::region_of(dst1)},
                      &source, 1, srcCount);
}
#endif

}  // namespace AscendC
