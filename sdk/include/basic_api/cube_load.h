// Bringing matrices to the cube: into L1 as strips, and on into L0A, L0B and the bias table.
#pragma once

#include "basic_api/copy_params.h"
#include "basic_api/cube_params.h"
#include "basic_api/tensor.h"
#include "belay/instructions/cube.h"
#include "cce/cube_builtins.h"

namespace belay {

template <class T>
constexpr ElementType cube_type_of = element_type_of<AscendC::PrimT<T>>;

inline MatricesToStrips strips_of(const AscendC::Nd2NzParams& p, bool is_narrow = false) {
  return {p.ndNum,
          p.nValue,
          p.dValue,
          int64_t(p.srcNdMatrixStride),
          int64_t(p.srcDValue),
          p.dstNzC0Stride,
          p.dstNzNStride,
          p.dstNzMatrixStride,
          false,
          is_narrow};
}

inline FractalLine line_of(const AscendC::LoadData2DParams& p) {
  return {p.startIndex, p.repeatTimes, p.addrMode ? -p.srcStride : p.srcStride, p.dstGap + 1, p.ifTranspose};
}

inline FractalGrid grid_of(const AscendC::LoadData2DParamsV2& p) {
  return {p.mStartPosition, p.kStartPosition, p.mStep, p.kStep, p.srcStride, p.dstStride, p.ifTranspose};
}

inline Image image_of(uint16_t height, uint16_t width, const uint8_t pads[4]) {
  return {height, width, pads[0], pads[1], pads[2], pads[3]};
}

template <class T, class U>
BELAY_API void unfold(const Call& call, const AscendC::LocalTensor<T>& dst,
                      const AscendC::LocalTensor<T>& src, const AscendC::LoadData3DParamsV2<U>& p,
                      AscendC::IsResetLoad3dConfig config, bool uses_strip_step) {
  if (config.isSetFMatrix) set_image(call, p.fMatrixCtrl, image_of(p.l1H, p.l1W, p.padList));
  if (config.isSetPadding) set_image_padding(call, raw_bits(p.padValue));
  unfold_image(call, region_of(dst), region_of(src), cube_type_of<T>,
               {p.channelSize, p.mStartPt, p.mExtension, p.kStartPt, p.kExtension, p.strideW, p.strideH,
                p.filterW + 256 * p.filterSizeW, p.filterH + 256 * p.filterSizeH, p.dilationFilterW,
                p.dilationFilterH, p.enTranspose, p.fMatrixCtrl, uses_strip_step});
}

}  // namespace belay

namespace AscendC {

template <class T, bool enableSmallC0 = false>
BELAY_API void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Nd2NzParams& params) {
  static_assert(!enableSmallC0 || __NPU_ARCH__ == 3510, "enableSmallC0 needs an Ascend 950");
  belay::copy_to_strips("DataCopy", belay::region_of(dst), belay::region_of(src), belay::cube_type_of<T>,
                        belay::strips_of(params, enableSmallC0));
}

template <class T>
BELAY_API void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Nd2NzParams& params) {
  belay::copy_to_strips("DataCopy", belay::region_of(dst), belay::region_of(src), belay::cube_type_of<T>,
                        belay::strips_of(params));
}

template <class T>
BELAY_API void DataCopyPad(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                           const DataCopyExtParams& bursts, const Nd2NzParams& params) {
  belay::copy_bursts_to_strips("DataCopyPad", belay::region_of(dst), belay::region_of(src),
                               belay::cube_type_of<T>, belay::bursts_of(bursts), belay::strips_of(params));
}

template <class T, class U>
BELAY_API void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyParams& params) {
  using belay::ElementType;
  constexpr ElementType to = belay::cube_type_of<T>, from = belay::cube_type_of<U>;
  static_assert(to == ElementType::F32 &&
                    (from == ElementType::F16 || (from == ElementType::BF16 && __NPU_ARCH__ == 3510)),
                "DataCopy converts only a bias, to float: from half, or on an Ascend 950 from bfloat16_t");
  belay::load_table("DataCopy", belay::region_of(dst), to, belay::region_of(src), from,
                    belay::bursts_of(params));
}

#define BELAY_FILL_CUBE_INPUT(Name)                                                                  \
  template <class T, class U = PrimT<T>, std::enable_if_t<std::is_same_v<PrimT<T>, U>, bool> = true> \
  BELAY_API void Name(const LocalTensor<T>& dst, const InitConstValueParams<U>& params) {            \
    static_assert(sizeof(U) == 2 || sizeof(U) == 4, #Name " fills with 16-bit and 32-bit types");    \
    belay::fill_cube_input(#Name, belay::region_of(dst), belay::cube_type_of<T>,                     \
                           belay::raw_bits(params.initValue), params.repeatTimes, params.blockNum,   \
                           params.dstGap);                                                           \
  }
BELAY_FILL_CUBE_INPUT(Fill)
BELAY_FILL_CUBE_INPUT(InitConstValue)
#undef BELAY_FILL_CUBE_INPUT

template <class T>
BELAY_API void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                        const LoadData2DParams& params) {
  belay::load_fractal_line("LoadData", belay::region_of(dst), belay::region_of(src), belay::cube_type_of<T>,
                           belay::line_of(params));
}

template <class T>
BELAY_API void LoadData(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                        const LoadData2DParams& params) {
  belay::load_fractal_line("LoadData", belay::region_of(dst), belay::region_of(src), belay::cube_type_of<T>,
                           belay::line_of(params));
}

template <class T>
BELAY_API void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                     const LoadData2dTransposeParams& params) {
  constexpr belay::ElementType kType = belay::cube_type_of<T>;
  belay::load_transposed_squares(
      "LoadDataWithTranspose", belay::region_of(dst), belay::region_of(src), kType,
      belay::line_of_squares(kType, params.startIndex, params.repeatTimes,
                             params.addrMode ? -params.srcStride : params.srcStride, params.dstGap,
                             params.dstFracGap));
}

template <class T, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG, class U = PrimT<T>,
          std::enable_if_t<std::is_same_v<PrimT<T>, U>, bool> = true>
BELAY_API void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                        const LoadData3DParamsV2<U>& params) {
  belay::unfold("LoadData", dst, src, params, config, false);
}

template <class T>
BELAY_API void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                        const LoadData3DParamsV2Pro& params) {
  const auto rectangle = [&](int i) { return static_cast<uint16_t>(params.extConfig >> 16 * i); };
  const auto window = [&](int i) { return static_cast<uint8_t>(params.filterConfig >> 8 * i); };
  belay::unfold_image("LoadData", belay::region_of(dst), belay::region_of(src), belay::cube_type_of<T>,
                      {params.channelSize, rectangle(3), rectangle(1), rectangle(2), rectangle(0), window(0),
                       window(1), window(2) + 256 * params.filterSizeW, window(3) + 256 * params.filterSizeH,
                       window(4), window(5), params.enTranspose, params.fMatrixCtrl, true});
}

BELAY_API void SetFmatrix(uint16_t l1H, uint16_t l1W, const uint8_t padList[4], const FmatrixMode& mode) {
  belay::set_image("SetFmatrix", mode == FmatrixMode::FMATRIX_RIGHT, belay::image_of(l1H, l1W, padList));
}
BELAY_API void Load3DSetFMatrixCal(uint16_t l1H, uint16_t l1W, const uint8_t padList[4]) {
  SetFmatrix(l1H, l1W, padList, FmatrixMode::FMATRIX_LEFT);
}
BELAY_API void Load3DSetFMatrixBCal(uint16_t l1H, uint16_t l1W, const uint8_t padList[4]) {
  SetFmatrix(l1H, l1W, padList, FmatrixMode::FMATRIX_RIGHT);
}

template <class T>
BELAY_API void SetLoadDataPaddingValue(const T padValue) {
  belay::set_image_padding("SetLoadDataPaddingValue", belay::raw_bits(padValue));
}

template <class T>
BELAY_API void Load3DSetPaddingCal(const T padValue) {
  SetLoadDataPaddingValue(padValue);
}

BELAY_API void SetLoadDataRepeat(const LoadDataRepeatParam& params) {
  belay::set_unfold_repeats("SetLoadDataRepeat", {params.repeatStride, params.repeatTime,
                                                  params.repeatMode != 0, params.dstStride, true});
}

#if __NPU_ARCH__ == 2201
BELAY_API void SetLoadDataBoundary(uint32_t boundaryValue) {
  belay::set_image_boundary("SetLoadDataBoundary", boundaryValue);
}

template <class T = int8_t, class U = uint8_t>
BELAY_API void LoadDataWithSparse(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                  const LocalTensor<U>& idx, const LoadData2dParams& params) {
  static_assert(std::is_same_v<PrimT<T>, int8_t> && std::is_same_v<PrimT<U>, uint8_t>,
                "LoadDataWithSparse takes int8_t, with uint8_t indices");
  belay::load_sparse("LoadDataWithSparse", belay::region_of(dst), belay::region_of(src),
                     belay::region_of(idx), params.startIndex, params.repeatTimes);
}
#else
template <class T, uint8_t subBlockId = 0>
BELAY_API void DataCopyL1ToUB(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                              const DataCopyParams& params) {
  belay::copy_to_vector_core("DataCopyL1ToUB", belay::region_of(dst), belay::region_of(src),
                             belay::bursts_of(params), subBlockId);
}

template <class T, uint8_t subBlockId = 0>
BELAY_API void DataCopyL1ToUB(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  DataCopyL1ToUB<T, subBlockId>(
      dst, src, DataCopyParams(1, belay::bytes_for<PrimT<T>>(count) / belay::kBlockBytes, 0, 0));
}

template <class T, bool enableSmallC0 = false>
BELAY_API void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Dn2NzParams& p) {
  belay::copy_to_strips("DataCopy", belay::region_of(dst), belay::region_of(src), belay::cube_type_of<T>,
                        {p.dnNum, p.nValue, p.dValue, int64_t(p.srcDnMatrixStride), int64_t(p.srcDValue),
                         p.dstNzC0Stride, p.dstNzNStride, p.dstNzMatrixStride, true, enableSmallC0});
}

template <class T>
BELAY_API void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                        const LoadData2DParamsV2& params) {
  belay::load_fractal_grid("LoadData", belay::region_of(dst), belay::region_of(src), belay::cube_type_of<T>,
                           belay::grid_of(params));
}

template <class T>
BELAY_API void LoadData(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                        const LoadData2DParamsV2& params) {
  belay::load_fractal_grid("LoadData", belay::region_of(dst), belay::region_of(src), belay::cube_type_of<T>,
                           belay::grid_of(params));
}

template <class T, class U = T>
BELAY_API void LoadData(const LocalTensor<T>& dst, const LocalTensor<U>& src,
                        const LocalTensor<fp8_e8m0_t>& srcMx, const LoadData2DParamsV2& params,
                        const LoadData2DMxParams& mx) {
  static_assert(
      belay::cube_type_of<T> == belay::cube_type_of<U> && belay::takes_block_scales(belay::cube_type_of<T>),
      "LoadData with scales takes one of the 4-bit floats, fp8_e4m3fn_t or fp8_e5m2_t");
  const belay::Call call("LoadData");
  const belay::Region to = belay::region_of(dst);
  belay::load_fractal_grid(call, to, belay::region_of(src), belay::cube_type_of<T>, belay::grid_of(params));
  belay::load_scales(
      call, to.space, belay::local_offset(to.data) / 16, belay::region_of(srcMx),
      {mx.xStartPosition, mx.yStartPosition, mx.xStep, mx.yStep, mx.srcStride, mx.dstStride, false});
}

template <class T>
BELAY_API void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                     const LoadData2dTransposeParamsV2& params) {
  belay::load_transposed_squares(
      "LoadDataWithTranspose", belay::region_of(dst), belay::region_of(src), belay::cube_type_of<T>,
      {params.startIndex, params.repeatTimes, params.addrMode ? -params.srcStride : params.srcStride,
       params.dstGap + 1, params.srcFracGap + 1, params.dstFracGap + 1});
}

template <class T, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG, class U = PrimT<T>,
          std::enable_if_t<std::is_same_v<PrimT<T>, U>, bool> = true>
BELAY_API void LoadDataWithStride(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                  const LoadData3DParamsV2<U>& params) {
  belay::unfold("LoadDataWithStride", dst, src, params, config, true);
}

BELAY_API void SetLoadDataRepeatWithStride(const LoadDataRepeatParamWithStride& params) {
  belay::set_unfold_repeats("SetLoadDataRepeatWithStride", {params.repeatStride, params.repeatTime,
                                                            params.repeatMode != 0, params.dstStride});
}
#endif

}  // namespace AscendC
