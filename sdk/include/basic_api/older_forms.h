// Names and parameter structs of earlier releases, which operators still use or mention.
#pragma once

#include "basic_api/data_copy.h"
#include "basic_api/fixpipe.h"

enum class pad_t : uint8_t { PAD_NONE, PAD_MODE1, PAD_MODE2, PAD_MODE3, PAD_MODE4, PAD_MODE5 };

namespace AscendC {

// It stops only the compiler from moving accesses across it.
inline void Barrier() { __atomic_signal_fence(__ATOMIC_SEQ_CST); }

enum class BlockMode : uint8_t {
  BLOCK_MODE_NORMAL,
  BLOCK_MODE_MATRIX,
  BLOCK_MODE_VECTOR,
  BLOCK_MODE_SMALL_CHANNEL,
  BLOCK_MODE_DEPTHWISE
};
enum class DeqScale : uint8_t { DEQ_NONE, DEQ, VDEQ, DEQ8, VDEQ8, DEQ16, VDEQ16 };

struct DataCopyEnhancedParams {
  DataCopyEnhancedParams() = default;
  DataCopyEnhancedParams(BlockMode block_mode, DeqScale scale, uint64_t value, uint8_t store_mode, bool relu,
                         pad_t pad_mode, uint64_t pad_value)
      : blockMode(block_mode),
        deqScale(scale),
        deqValue(value),
        sidStoreMode(store_mode),
        isRelu(relu),
        padMode(pad_mode),
        padValue(pad_value) {}

  BlockMode blockMode = BlockMode::BLOCK_MODE_NORMAL;
  DeqScale deqScale = DeqScale::DEQ_NONE;
  uint64_t deqValue = 0;
  uint8_t sidStoreMode = 0;
  bool isRelu = false;
  pad_t padMode = pad_t::PAD_NONE;
  uint64_t padValue = 0;
  uint64_t deqTensorAddr = 0;
};

// The extra parameters bear only on copies from L0C to UB. Those exist on older chips alone, and the plain
// DataCopy reports them. Files that hold such code for those chips still compile.
template <class Dst, class U>
BELAY_API void DataCopy(const Dst& dst, const LocalTensor<U>& src, const DataCopyParams& params,
                        const DataCopyEnhancedParams&) {
  belay::copy_blocks("DataCopy", belay::region_of(dst), belay::region_of(src), belay::bursts_of(params));
}
template <class T>
BELAY_API void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& params,
                        const DataCopyEnhancedParams&) {
  DataCopy(dst, src, params);
}

#if __NPU_ARCH__ == 2201
struct Nz2NdParams {
  bool nz2ndEn = false;
  uint16_t ndNum = 1, srcNdStride = 0, dstNdStride = 0, originalNSize = 0;
};

// A burst is a strip of 16 columns. Its length and the gaps between strips count blocks.
template <class Sum = int32_t>
struct FixpipeParams {
  FixpipeParams() = default;
  FixpipeParams(uint16_t bursts, uint16_t length, uint16_t src_gap, uint32_t dst_gap)
      : cburstNum(bursts), burstLen(length), srcStride(src_gap), dstStride(dst_gap) {}

  uint16_t cburstNum = 1, burstLen = 1, srcStride = 0;
  uint32_t dstStride = 0;  // With nz2ndEn, the elements from one row to the next.
  struct {
    QuantMode_t quantPre = NoQuant;
    uint64_t deqScalar = 0;
  } quantParams;
  bool reluEn = false;
  Nz2NdParams nz2ndParams;
  uint8_t unitFlag = 0;
};
#endif

}  // namespace AscendC

#if __NPU_ARCH__ == 2201
namespace belay {

template <class Dst, class U, class Sum, class... Scales>
BELAY_API void older_fixpipe(const Dst& dst, const AscendC::LocalTensor<U>& src,
                             const AscendC::FixpipeParams<Sum>& params, const Scales&... scales) {
  using T = typename Dst::PrimType;
  constexpr int kBlocksPerRow = kFractalRows * sizeof(Sum) / kBlockBytes;
  const AscendC::Nz2NdParams& rows = params.nz2ndParams;
  const AscendC::FixpipeParamsV220 newer(
      rows.nz2ndEn ? rows.originalNSize : params.cburstNum * kFractalRows, params.burstLen / kBlocksPerRow,
      (params.burstLen + params.srcStride) / kBlocksPerRow,
      params.dstStride + (rows.nz2ndEn ? 0 : params.burstLen * sizeof(T) / sizeof(Sum)), params.reluEn,
      params.quantParams.quantPre, params.quantParams.deqScalar, rows.ndNum, rows.srcNdStride,
      rows.dstNdStride, params.unitFlag);
  if (rows.nz2ndEn) return AscendC::Fixpipe<T, U, AscendC::CFG_ROW_MAJOR>(dst, src, scales..., newer);
  AscendC::Fixpipe<T, U, AscendC::CFG_NZ>(dst, src, scales..., newer);
}

}  // namespace belay

namespace AscendC {

template <class Dst, class U, class Sum>
BELAY_API void Fixpipe(const Dst& dst, const LocalTensor<U>& src, const FixpipeParams<Sum>& params) {
  belay::older_fixpipe(dst, src, params);
}
template <class Dst, class U, class Sum>
BELAY_API void Fixpipe(const Dst& dst, const LocalTensor<U>& src, const LocalTensor<uint64_t>& cbufWorkspace,
                       const FixpipeParams<Sum>& params) {
  belay::older_fixpipe(dst, src, params, cbufWorkspace);
}

}  // namespace AscendC
#endif
