#pragma once

#include "basic_api/copy_params.h"
#include "basic_api/tensor.h"

namespace belay {

template <class T>
constexpr unsigned element_bytes_of = sizeof(AscendC::PrimT<T>);

template <class T, AscendC::PaddingMode mode, class U = uint64_t>
BELAY_API BurstPadding padding_of(const AscendC::DataCopyPadExtParams<U>& params = {}) {
  static_assert(mode == AscendC::PaddingMode::Normal || __NPU_ARCH__ == 3510,
                "PaddingMode::Compact needs an Ascend 950");
  return {element_bytes_of<T>, mode == AscendC::PaddingMode::Compact, params.isPad, params.leftPadding,
          params.rightPadding, raw_bits(params.paddingValue)};
}

BELAY_API void copy_slices(const Call& call, const Region& dst, const Region& src, unsigned element_bytes,
                           const AscendC::SliceInfo dst_slices[], const AscendC::SliceInfo src_slices[],
                           uint32_t rank) {
  SliceRange to[kMaxSliceRank], from[kMaxSliceRank];
  for (uint32_t i = 0; i < rank && i < kMaxSliceRank; ++i) {
    to[i] = __builtin_bit_cast(SliceRange, dst_slices[i]);
    from[i] = __builtin_bit_cast(SliceRange, src_slices[i]);
  }
  copy_slices(call, dst, src, element_bytes, to, from, rank);
}

}  // namespace belay

namespace AscendC {

#define BELAY_DATA_COPY(Dst, Src)                                                                           \
  template <class T>                                                                                        \
  BELAY_API void DataCopy(const Dst<T>& dst, const Src<T>& src, const uint32_t count) {                     \
    belay::copy_elements("DataCopy", belay::region_of(dst), belay::region_of(src),                          \
                         belay::bytes_for<PrimT<T>>(count));                                                \
  }                                                                                                         \
  template <class T>                                                                                        \
  BELAY_API void DataCopy(const Dst<T>& dst, const Src<T>& src, const DataCopyParams& params) {             \
    belay::copy_blocks("DataCopy", belay::region_of(dst), belay::region_of(src), belay::bursts_of(params)); \
  }
BELAY_DATA_COPY(LocalTensor, GlobalTensor)
BELAY_DATA_COPY(GlobalTensor, LocalTensor)
BELAY_DATA_COPY(LocalTensor, LocalTensor)
#undef BELAY_DATA_COPY

template <class T, PaddingMode mode = PaddingMode::Normal>
BELAY_API void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                           const DataCopyExtParams& params, const DataCopyPadExtParams<PrimT<T>>& padding) {
  belay::copy_bytes("DataCopyPad", belay::region_of(dst), belay::region_of(src), belay::bursts_of(params),
                    belay::padding_of<T, mode>(padding));
}

template <class T, PaddingMode mode = PaddingMode::Normal>
BELAY_API void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                           const DataCopyParams& params, const DataCopyPadParams& padding) {
  belay::copy_bytes("DataCopyPad", belay::region_of(dst), belay::region_of(src), belay::bursts_of(params),
                    belay::padding_of<T, mode>(padding));
}

#define BELAY_DATA_COPY_PAD(Params)                                                                          \
  template <class T, PaddingMode mode = PaddingMode::Normal>                                                 \
  BELAY_API void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Params& params) {  \
    belay::copy_bytes("DataCopyPad", belay::region_of(dst), belay::region_of(src), belay::bursts_of(params), \
                      belay::padding_of<T, mode>());                                                         \
  }
BELAY_DATA_COPY_PAD(DataCopyParams)
BELAY_DATA_COPY_PAD(DataCopyExtParams)
#undef BELAY_DATA_COPY_PAD

template <class T, TPosition = TPosition::MAX>
BELAY_API void SetPadValue(T value) {
  belay::set_pad_value("SetPadValue", belay::raw_bits(value));
}

#define BELAY_SLICED_COPY(Dst, Src)                                                                          \
  template <class T>                                                                                         \
  BELAY_API void DataCopy(const Dst<T>& dst, const Src<T>& src, const SliceInfo dst_slices[],                \
                          const SliceInfo src_slices[], const uint32_t rank = 1) {                           \
    belay::copy_slices("DataCopy", belay::region_of(dst), belay::region_of(src), belay::element_bytes_of<T>, \
                       dst_slices, src_slices, rank);                                                        \
  }
BELAY_SLICED_COPY(LocalTensor, GlobalTensor)
BELAY_SLICED_COPY(GlobalTensor, LocalTensor)
#undef BELAY_SLICED_COPY

template <class T>
BELAY_API void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src,
                        const Nz2NdParamsFull& params) {
  belay::copy_strips_to_rows("DataCopy", belay::region_of(dst), belay::region_of(src),
                             belay::element_bytes_of<T>,
                             {params.ndNum, params.nValue, params.dValue, params.srcNdMatrixStride * 256,
                              params.srcNStride * 16, params.dstDStride, params.dstNdMatrixStride});
}

template <class T>
BELAY_API void InitOutput(GlobalTensor<T> dst, uint32_t count, T value = 0) {
  belay::fill_global("InitOutput", belay::region_of(dst), sizeof(T), count, belay::raw_bits(value));
}

template <class T>
BELAY_API void InitGlobalMemory(const GlobalTensor<T>& dst, const uint64_t count, const T value) {
  belay::fill_global("InitGlobalMemory", belay::region_of(dst), sizeof(T), count, belay::raw_bits(value));
}

template <class T>
BELAY_API void Fill(const GlobalTensor<T>& dst, const uint64_t count, const T value) {
  belay::fill_global("Fill", belay::region_of(dst), sizeof(T), count, belay::raw_bits(value));
}

#if __NPU_ARCH__ == 3510
template <class T, uint8_t dim, const NdDmaConfig& config = kDefaultNdDmaConfig>
BELAY_API void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                        const NdDmaParams<T, dim>& params) {
  static_assert(1 <= dim && dim <= 5, "DataCopy moves 1 to 5 dimensions");
  constexpr NdDmaConfig kConfig = config;
  const NdDmaLoopInfo<dim>& loops = params.loopInfo;
  belay::CopyDimension dimensions[dim];
  for (int i = 0; i < dim; ++i)
    dimensions[i] = {
        loops.loopSize[i], loops.loopSrcStride[i], loops.loopDstStride[i],
        kConfig.loopLpSize == NdDmaConfig::unsetPad ? uint32_t{loops.loopLpSize[i]} : kConfig.loopLpSize,
        kConfig.loopRpSize == NdDmaConfig::unsetPad ? uint32_t{loops.loopRpSize[i]} : kConfig.loopRpSize};
  const uint64_t constant = belay::raw_bits(params.constantValue);
  belay::copy_dimensions("DataCopy", belay::region_of(dst), belay::region_of(src), sizeof(T), dimensions, dim,
                         kConfig.isNearestValueMode ? nullptr : &constant);
}

// Belay keeps no cache in front of these copies.
inline void NdDmaDci() {}

BELAY_API void SetLoopModePara(const LoopModeParams& loops, DataCopyMVType direction) {
  belay::set_copy_loops("SetLoopModePara",
                        direction == DataCopyMVType::OUT_TO_UB ? belay::Space::UB : belay::Space::Global,
                        {{loops.loop1Size, int64_t(loops.loop1SrcStride), int64_t(loops.loop1DstStride)},
                         {loops.loop2Size, int64_t(loops.loop2SrcStride), int64_t(loops.loop2DstStride)}});
}

BELAY_API void ResetLoopModePara(DataCopyMVType direction) { SetLoopModePara({1, 1, 0, 0, 0, 0}, direction); }
#endif

}  // namespace AscendC
