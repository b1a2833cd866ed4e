// Parameters of the cube's loads and of Mmad.
#pragma once

#include "cce/language.h"

namespace AscendC {

constexpr int32_t PAD_SIZE = 4;

template <class T>
struct SizeOfBits : std::integral_constant<uint32_t, belay::storage_bits<T>> {};

// The 950 has wider fields.
struct Nd2NzParams {
  using Count = std::conditional_t<__NPU_ARCH__ == 3510, uint32_t, uint16_t>;
  using Stride = std::conditional_t<__NPU_ARCH__ == 3510, uint64_t, uint16_t>;

  constexpr Nd2NzParams() {}
  constexpr Nd2NzParams(uint16_t count, uint16_t rows, Count columns, Stride src_matrix_stride,
                        Stride src_row_stride, uint16_t dst_strip_stride, uint16_t dst_row_stride,
                        Count dst_matrix_stride)
      : ndNum(count),
        nValue(rows),
        dValue(columns),
        srcNdMatrixStride(src_matrix_stride),
        srcDValue(src_row_stride),
        dstNzC0Stride(dst_strip_stride),
        dstNzNStride(dst_row_stride),
        dstNzMatrixStride(dst_matrix_stride) {}

  uint16_t ndNum = 0, nValue = 0;
  Count dValue = 0;
  Stride srcNdMatrixStride = 0, srcDValue = 0;
  uint16_t dstNzC0Stride = 0, dstNzNStride = 0;
  Count dstNzMatrixStride = 0;
};

struct Dn2NzParams {
  constexpr Dn2NzParams() {}
  constexpr Dn2NzParams(uint16_t count, uint16_t rows, uint32_t columns, uint64_t src_matrix_stride,
                        uint64_t src_column_stride, uint16_t dst_strip_stride, uint16_t dst_row_stride,
                        uint32_t dst_matrix_stride)
      : dnNum(count),
        nValue(rows),
        dValue(columns),
        srcDnMatrixStride(src_matrix_stride),
        srcDValue(src_column_stride),
        dstNzC0Stride(dst_strip_stride),
        dstNzNStride(dst_row_stride),
        dstNzMatrixStride(dst_matrix_stride) {}

  uint16_t dnNum = 0, nValue = 0;
  uint32_t dValue = 0;
  uint64_t srcDnMatrixStride = 0, srcDValue = 0;
  uint16_t dstNzC0Stride = 0, dstNzNStride = 0;
  uint32_t dstNzMatrixStride = 0;
};

template <class T>
struct InitConstValueParams {
  constexpr InitConstValueParams() {}
  constexpr InitConstValueParams(uint16_t repeats, uint16_t blocks, uint16_t gap, T value)
      : repeatTimes(repeats), blockNum(blocks), dstGap(gap), initValue(value) {}

  uint16_t repeatTimes = 0, blockNum = 0, dstGap = 0;
  T initValue{};
};

struct LoadData2DParams {
  constexpr LoadData2DParams() {}
  constexpr LoadData2DParams(uint16_t first, uint8_t repeats, uint16_t src_stride, uint8_t stream,
                             uint16_t dst_gap, bool transposes, uint8_t steps_back)
      : startIndex(first),
        dstGap(dst_gap),
        srcStride(src_stride),
        ifTranspose(transposes),
        repeatTimes(repeats),
        sid(stream),
        addrMode(steps_back) {}

  uint16_t startIndex = 0, dstGap = 0, srcStride = 0;
  bool ifTranspose = false;
  uint8_t repeatTimes = 0, sid = 0, addrMode = 0;
};
using LoadData2dParams = LoadData2DParams;

struct LoadData2DParamsV2 {
  constexpr LoadData2DParamsV2() {}
  constexpr LoadData2DParamsV2(uint32_t first_row, uint32_t first_column, uint16_t rows, uint16_t columns,
                               int32_t src_stride, uint16_t dst_stride, bool transposes, uint8_t stream)
      : mStartPosition(first_row),
        kStartPosition(first_column),
        mStep(rows),
        kStep(columns),
        srcStride(src_stride),
        dstStride(dst_stride),
        ifTranspose(transposes),
        sid(stream) {}

  uint32_t mStartPosition = 0, kStartPosition = 0;
  uint16_t mStep = 0, kStep = 0;
  int32_t srcStride = 0;
  uint16_t dstStride = 0;
  bool ifTranspose = false;
  uint8_t sid = 0;
};

struct LoadData2DMxParams {
  constexpr LoadData2DMxParams() {}
  constexpr LoadData2DMxParams(uint16_t first_row, uint16_t first_column, uint8_t rows, uint8_t columns,
                               uint16_t src_stride, uint16_t dst_stride)
      : xStartPosition(first_row),
        yStartPosition(first_column),
        xStep(rows),
        yStep(columns),
        srcStride(src_stride),
        dstStride(dst_stride) {}

  uint16_t xStartPosition = 0, yStartPosition = 0;
  uint8_t xStep = 0, yStep = 0;
  uint16_t srcStride = 0, dstStride = 0;
};

struct LoadData2dTransposeParams {
  constexpr LoadData2dTransposeParams() {}
  constexpr LoadData2dTransposeParams(uint16_t first, uint8_t repeats, uint16_t src_stride, uint16_t dst_gap,
                                      uint16_t dst_inner_gap, uint8_t steps_back = 0)
      : startIndex(first),
        repeatTimes(repeats),
        srcStride(src_stride),
        dstGap(dst_gap),
        dstFracGap(dst_inner_gap),
        addrMode(steps_back) {}

  uint16_t startIndex = 0;
  uint8_t repeatTimes = 0;
  uint16_t srcStride = 0, dstGap = 0, dstFracGap = 0;
  uint8_t addrMode = 0;
};

struct LoadData2dTransposeParamsV2 {
  constexpr LoadData2dTransposeParamsV2() {}
  constexpr LoadData2dTransposeParamsV2(uint16_t first, uint8_t repeats, uint16_t src_stride,
                                        uint16_t dst_gap, uint16_t dst_inner_gap, uint16_t src_inner_gap,
                                        uint8_t steps_back = 0)
      : startIndex(first),
        repeatTimes(repeats),
        srcStride(src_stride),
        dstGap(dst_gap),
        dstFracGap(dst_inner_gap),
        srcFracGap(src_inner_gap),
        addrMode(steps_back) {}

  uint16_t startIndex = 0;
  uint8_t repeatTimes = 0;
  uint16_t srcStride = 0, dstGap = 0, dstFracGap = 0, srcFracGap = 0;
  uint8_t addrMode = 0;
};

template <class T>
struct LoadData3DParamsV2 {
  constexpr LoadData3DParamsV2() {}
  constexpr LoadData3DParamsV2(const uint8_t pads[PAD_SIZE], uint16_t height, uint16_t width,
                               uint16_t channels, uint16_t columns, uint16_t rows, uint16_t first_column,
                               uint16_t first_row, uint8_t stride_w, uint8_t stride_h, uint8_t window_w,
                               uint8_t window_h, uint8_t dilation_w, uint8_t dilation_h, bool transposes,
                               bool small_k, T padding, bool wide_window = false, bool tall_window = false,
                               bool second_image = false)
      : padList{pads[0], pads[1], pads[2], pads[3]},
        l1H(height),
        l1W(width),
        channelSize(channels),
        kExtension(columns),
        mExtension(rows),
        kStartPt(first_column),
        mStartPt(first_row),
        strideW(stride_w),
        strideH(stride_h),
        filterW(window_w),
        filterH(window_h),
        dilationFilterW(dilation_w),
        dilationFilterH(dilation_h),
        enTranspose(transposes),
        enSmallK(small_k),
        padValue(padding),
        filterSizeW(wide_window),
        filterSizeH(tall_window),
        fMatrixCtrl(second_image) {}

  uint8_t padList[PAD_SIZE] = {};
  uint16_t l1H = 0, l1W = 0, channelSize = 0, kExtension = 0, mExtension = 0, kStartPt = 0, mStartPt = 0;
  uint8_t strideW = 1, strideH = 1, filterW = 1, filterH = 1, dilationFilterW = 1, dilationFilterH = 1;
  bool enTranspose = false, enSmallK = false;
  T padValue{};
  bool filterSizeW = false, filterSizeH = false, fMatrixCtrl = false;
};

struct LoadData3DParamsV2Pro {
  constexpr LoadData3DParamsV2Pro() {}
  constexpr LoadData3DParamsV2Pro(uint16_t channels, bool transposes, bool small_k, bool wide_window,
                                  bool tall_window, bool second_image, uint64_t rectangle, uint64_t window)
      : channelSize(channels),
        enTranspose(transposes),
        enSmallK(small_k),
        filterSizeW(wide_window),
        filterSizeH(tall_window),
        fMatrixCtrl(second_image),
        extConfig(rectangle),
        filterConfig(window) {}

  uint16_t channelSize = 0;
  bool enTranspose = false, enSmallK = false, filterSizeW = false, filterSizeH = false, fMatrixCtrl = false;
  uint64_t extConfig = 0, filterConfig = 0x010101010101;
};

struct IsResetLoad3dConfig {
  constexpr IsResetLoad3dConfig(bool sets_image = true, bool sets_padding = true)
      : isSetFMatrix(sets_image), isSetPadding(sets_padding) {}

  bool isSetFMatrix, isSetPadding;
};
inline constexpr IsResetLoad3dConfig IS_RESER_LOAD3D_DEFAULT_CONFIG;

enum class FmatrixMode : uint8_t { FMATRIX_LEFT, FMATRIX_RIGHT };

struct LoadDataRepeatParam {
  constexpr LoadDataRepeatParam() {}
  constexpr LoadDataRepeatParam(uint16_t stride, uint8_t repeats, uint8_t along_columns)
      : repeatStride(stride), repeatTime(repeats), repeatMode(along_columns) {}
#if __NPU_ARCH__ == 3510
  // Earlier releases had this, and plain LoadData, in place of the forms named WithStride.
  constexpr LoadDataRepeatParam(uint16_t stride, uint8_t repeats, uint8_t along_columns, uint16_t dst_stride)
      : repeatStride(stride), repeatTime(repeats), repeatMode(along_columns), dstStride(dst_stride) {}
#endif

  uint16_t repeatStride = 0;
  uint8_t repeatTime = 1, repeatMode = 0;
  uint16_t dstStride = 0;
};

struct LoadDataRepeatParamWithStride : LoadDataRepeatParam {
  using LoadDataRepeatParam::LoadDataRepeatParam;
};

struct MmadParams {
  constexpr MmadParams() {}
  constexpr MmadParams(uint16_t m, uint16_t n, uint16_t k, uint8_t unit_flag, bool from_bias, bool from_zero)
      : m(m), n(n), k(k), unitFlag(unit_flag), cmatrixSource(from_bias), cmatrixInitVal(from_zero) {}
  constexpr MmadParams(uint16_t m, uint16_t n, uint16_t k, bool accumulates, int32_t, bool, bool, bool)
      : m(m), n(n), k(k), isBias(accumulates) {}

  uint16_t m = 0, n = 0, k = 0;
  bool isBias = false;
  // These four were for older chips.
  int32_t fmOffset = 0;
  bool enSsparse = false, enWinogradA = false, enWinogradB = false;
  uint8_t unitFlag = 0;
  bool kDirectionAlign = false, cmatrixSource = false, cmatrixInitVal = true;
#if __NPU_ARCH__ == 3510
  bool disableGemv = false;
#endif
};

enum class HF32Mode { ENABLE, DISABLE };
enum class HF32TransMode { NEAREST_ZERO, NEAREST_EVEN };

}  // namespace AscendC
