#pragma once

#include "basic_api/tensor.h"
#include "belay/instructions/permute.h"

namespace AscendC {

enum class TransposeType : uint8_t {
  TRANSPOSE_TYPE_NONE,
  TRANSPOSE_NZ2ND_0213,
  TRANSPOSE_NZ2NZ_0213,
  TRANSPOSE_NZ2NZ_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITHOUT_N,
  TRANSPOSE_NZ2NZ_012_WITHOUT_N,
  TRANSPOSE_ND2ND_ONLY,
  TRANSPOSE_ND_UB_GM,
  TRANSPOSE_GRAD_ND_UB_GM,
  TRANSPOSE_ND2ND_B16,
  TRANSPOSE_NCHW2NHWC,
  TRANSPOSE_NHWC2NCHW,
  TRANSPOSE_ND2ND_021,
  TRANSPOSE_ND2ND_102,
  TRANSPOSE_ND2ND_210,
  TRANSPOSE_ND2NZ_WITH_INTLV
};

struct TransposeParamsExt {
  constexpr TransposeParamsExt() {}
  constexpr TransposeParamsExt(uint16_t n, uint16_t c, uint16_t h, uint16_t w, TransposeType type)
      : nSize(n), cSize(c), hSize(h), wSize(w), transposeType(type) {}

  uint16_t nSize = 0;
  uint16_t cSize = 0;
  uint16_t hSize = 0;
  uint16_t wSize = 0;
  TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
};

template <class T>
BELAY_API void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
  static_assert(sizeof(PrimT<T>) == 2, "Transpose takes a 16 by 16 matrix of 16-bit elements");
  belay::transpose_matrices("Transpose", 2, belay::region_of(dst), belay::region_of(src), 1, 16, 16);
}

template <class T>
BELAY_API void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                         const LocalTensor<uint8_t>& sharedTmpBuffer, const TransposeParamsExt& params) {
  const belay::Call call("Transpose");
  const belay::Region to = belay::region_of(dst), from = belay::region_of(src);
  const uint64_t plane = uint64_t{params.hSize} * params.wSize;
  switch (params.transposeType) {
    case TransposeType::TRANSPOSE_TYPE_NONE:
      return;
    case TransposeType::TRANSPOSE_ND2ND_B16:
      return belay::transpose_matrices(call, 2, to, from, 1, 16, 16);
    case TransposeType::TRANSPOSE_NCHW2NHWC:
      belay::claim_transpose_scratch(call, sizeof(PrimT<T>), belay::region_of(sharedTmpBuffer),
                                     params.cSize + 2);
      return belay::transpose_matrices(call, sizeof(PrimT<T>), to, from, params.nSize, params.cSize, plane);
    case TransposeType::TRANSPOSE_NHWC2NCHW:
      belay::claim_transpose_scratch(call, sizeof(PrimT<T>), belay::region_of(sharedTmpBuffer),
                                     2 * params.cSize + 1);
      return belay::transpose_matrices(call, sizeof(PrimT<T>), to, from, params.nSize, plane, params.cSize);
    default:
      belay::report_bad_parameter(
          call, "takes only TRANSPOSE_ND2ND_B16, TRANSPOSE_NCHW2NHWC and TRANSPOSE_NHWC2NCHW");
  }
}

constexpr int32_t NCHW_CONV_ADDR_LIST_SIZE = belay::kTransposedBlocks;

struct TransDataTo5HDParams {
  constexpr TransDataTo5HDParams() {}
  constexpr TransDataTo5HDParams(bool dst_high, bool src_high, uint8_t times, uint16_t dst_stride,
                                 uint16_t src_stride)
      : dstHighHalf(dst_high),
        srcHighHalf(src_high),
        repeatTimes(times),
        dstRepStride(dst_stride),
        srcRepStride(src_stride) {}

  bool dstHighHalf = false;
  bool srcHighHalf = false;
  uint8_t repeatTimes = 1;
  uint16_t dstRepStride = 0;
  uint16_t srcRepStride = 0;
};

template <class T>
BELAY_API void TransDataTo5HD(const uint64_t dstList[NCHW_CONV_ADDR_LIST_SIZE],
                              const uint64_t srcList[NCHW_CONV_ADDR_LIST_SIZE],
                              const TransDataTo5HDParams& params) {
  static_assert(sizeof(PrimT<T>) <= 4, "TransDataTo5HD takes elements of 8, 16 or 32 bits");
  belay::transpose_blocks("TransDataTo5HD", sizeof(PrimT<T>),
                          {dstList, params.dstRepStride, params.dstHighHalf},
                          {srcList, params.srcRepStride, params.srcHighHalf}, params.repeatTimes);
}

template <class T>
BELAY_API void TransDataTo5HD(const LocalTensor<T> (&dstList)[NCHW_CONV_ADDR_LIST_SIZE],
                              const LocalTensor<T> (&srcList)[NCHW_CONV_ADDR_LIST_SIZE],
                              const TransDataTo5HDParams& params) {
  uint64_t dst[NCHW_CONV_ADDR_LIST_SIZE], src[NCHW_CONV_ADDR_LIST_SIZE];
  for (int i = 0; i < NCHW_CONV_ADDR_LIST_SIZE; ++i) {
    dst[i] = dstList[i].address_.bufferAddr;
    src[i] = srcList[i].address_.bufferAddr;
  }
  TransDataTo5HD<T>(dst, src, params);
}

template <class T>
BELAY_API void TransDataTo5HD(const LocalTensor<uint64_t>& dstList, const LocalTensor<uint64_t>& srcList,
                              const TransDataTo5HDParams& params) {
  uint64_t dst[NCHW_CONV_ADDR_LIST_SIZE], src[NCHW_CONV_ADDR_LIST_SIZE];
  for (int i = 0; i < NCHW_CONV_ADDR_LIST_SIZE; ++i) {
    dst[i] = dstList.GetValue(i);
    src[i] = srcList.GetValue(i);
  }
  TransDataTo5HD<T>(dst, src, params);
}

}  // namespace AscendC
