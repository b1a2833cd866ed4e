// SoftMax, with its flash and gradient forms.
#pragma once

#include "adv_api/utils/rows.h"
#include "belay/routines/softmax.h"
#include "belay/routines/softmax_tiling.h"

namespace AscendC {

struct SoftMaxShapeInfo {
  uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0;
};

struct SoftMaxParams {
  uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0;
  uint32_t loopCnt = 1;
  uint32_t splitMeanCnt = 8;
  float alpha = 0.9375;
};

enum class SoftmaxMode { SOFTMAX_NORMAL, SOFTMAX_OUTPUT_WITHOUT_BRC };

struct SoftmaxConfig {
  constexpr SoftmaxConfig(bool checks = true, uint32_t rows = 0, uint32_t columns = 0,
                          SoftmaxMode output = SoftmaxMode::SOFTMAX_NORMAL)
      : isCheckTiling(checks), oriSrcM(rows), oriSrcK(columns), mode(output) {}

  bool isCheckTiling;
  uint32_t oriSrcM, oriSrcK;
  SoftmaxMode mode;
};
inline constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG;

}  // namespace AscendC

namespace belay {

// Describes the operands of one softmax call.
class SoftmaxShape {
 public:
  // The shape comes from the first of these that has one: the configuration, `info`, the tensor, the tiling.
  template <class T, class Tiling>
  SoftmaxShape(const AscendC::LocalTensor<T>& src, const Tiling& tiling,
               const AscendC::SoftMaxShapeInfo& info, bool in_strips,
               const AscendC::SoftmaxConfig& config = {})
      : rows_(tiling.srcM),
        columns_(tiling.srcK),
        valid_(tiling.srcK),
        in_strips_(in_strips),
        spreads_(config.mode == AscendC::SoftmaxMode::SOFTMAX_NORMAL) {
    static_assert(is_one_of<T, half, float>, "The softmax routines take half or float");
    const AscendC::ShapeInfo own = src.GetShapeInfo();
    if (config.oriSrcM != 0 && config.oriSrcK != 0) {
      rows_ = config.oriSrcM;
      valid_ = config.oriSrcK;
      columns_ = block_aligned(valid_, element_type_of<T>);
    } else if (info.srcM != 0 && info.srcK != 0) {
      rows_ = info.srcM;
      columns_ = info.srcK;
      valid_ = info.oriSrcK != 0 ? info.oriSrcK : info.srcK;
    } else if (own.shapeDim != 0 && own.shape[own.shapeDim - 1] != 0) {
      columns_ = own.shape[own.shapeDim - 1];
      rows_ = AscendC::GetShapeSize(own) / columns_;
      valid_ = own.originalShapeDim != 0 ? own.originalShape[own.originalShapeDim - 1] : columns_;
    }
  }

  uint32_t valid_columns() const { return valid_; }

  template <class T>
  Rows matrix(const AscendC::LocalTensor<T>& tensor) const {
    Rows rows = rows_of(tensor, rows_, columns_);
    if (in_strips_) rows.form = Rows::Form::Strips;
    return rows;
  }

  // One value for each row.
  template <class T>
  Rows column(const AscendC::LocalTensor<T>& tensor) const {
    Rows rows = rows_of(tensor, rows_, 1, spreads_ ? kBlockBytes / sizeof(T) : 1);
    rows.form = Rows::Form::Spread;
    return rows;
  }

  template <class T>
  SoftmaxState state(const AscendC::LocalTensor<T>& sum, const AscendC::LocalTensor<T>& max) const {
    return {column(sum), column(max), {}};
  }

  template <class T>
  Softmax routine(Softmax::Result result, const AscendC::LocalTensor<T>& dst,
                  const AscendC::LocalTensor<T>& src, const Region& scratch) const {
    return {result, matrix(dst), matrix(src), valid_, scratch};
  }

  // A form that goes on from earlier blocks of columns if `updates`.
  template <class T, class S>
  Softmax flash(Softmax::Result result, bool updates, const AscendC::LocalTensor<T>& dst,
                const AscendC::LocalTensor<S>& sum, const AscendC::LocalTensor<S>& max,
                const AscendC::LocalTensor<T>& src, const AscendC::LocalTensor<T>& rescale,
                const AscendC::LocalTensor<S>& old_sum, const AscendC::LocalTensor<S>& old_max,
                const Region& scratch) const {
    Softmax softmax = routine(result, dst, src, scratch);
    softmax.after = state(sum, max);
    if (updates) softmax.before = state(old_sum, old_max);
    softmax.rescale = only_if(updates, column(rescale));
    return softmax;
  }

 private:
  uint32_t rows_, columns_, valid_;
  bool in_strips_, spreads_;
};

}  // namespace belay

namespace AscendC {

// Where halves go with statistics in float, the vendor leaves T unused. So the types are deduced apart from
// it.
BELAY_ROUTINE((template <class T = void, bool isReuseSource = false, bool isBasicBlock = false,
                         bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG,
                         class D, class S>
               BELAY_API void SoftMax),
              (const LocalTensor<D>& dst, const LocalTensor<S>& sum, const LocalTensor<S>& max,
               const LocalTensor<D>& src),
              (const SoftMaxTiling& tiling, const SoftMaxShapeInfo& info = {}), {
                constexpr auto kConfig = config;
                const belay::SoftmaxShape shape(src, tiling, info, isDataFormatNZ, kConfig);
                belay::Softmax softmax = shape.routine(belay::Softmax::Result::Normalised, dst, src, scratch);
                softmax.after = shape.state(sum, max);
                belay::softmax("SoftMax", softmax);
              })

BELAY_ROUTINE((template <class T, bool isReuseSource = false, bool isBasicBlock = false,
                         const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
               BELAY_API void SoftMax),
              (const LocalTensor<T>& dst, const LocalTensor<T>& src),
              (const SoftMaxTiling& tiling, const SoftMaxShapeInfo& info = {}), {
                constexpr auto kConfig = config;
                const belay::SoftmaxShape shape(src, tiling, info, false, kConfig);
                belay::softmax("SoftMax",
                               shape.routine(belay::Softmax::Result::Normalised, dst, src, scratch));
              })

BELAY_ROUTINE((template <class T = void, bool isReuseSource = false, bool isBasicBlock = false,
                         bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG,
                         class D, class S>
               BELAY_API void SimpleSoftMax),
              (const LocalTensor<D>& dst, const LocalTensor<S>& sum, const LocalTensor<S>& max,
               const LocalTensor<D>& src),
              (const SoftMaxTiling& tiling, const SoftMaxShapeInfo& info = {}), {
                constexpr auto kConfig = config;
                const belay::SoftmaxShape shape(src, tiling, info, isDataFormatNZ, kConfig);
                belay::Softmax softmax = shape.routine(belay::Softmax::Result::Given, dst, src, scratch);
                softmax.before = shape.state(sum, max);
                belay::softmax("SimpleSoftMax", softmax);
              })

template <class T, bool isReuseSource = false, bool isDataFormatNZ = false>
BELAY_API void LogSoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& sum, const LocalTensor<T>& max,
                          const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
                          const LogSoftMaxTiling& tiling, const SoftMaxShapeInfo& info = {}) {
  const belay::SoftmaxShape shape(src, tiling, info, isDataFormatNZ);
  belay::Softmax softmax =
      shape.routine(belay::Softmax::Result::Log10, dst, src, belay::region_of(sharedTmpBuffer));
  softmax.after = shape.state(sum, max);
  belay::softmax("LogSoftMax", softmax);
}

BELAY_ROUTINE(
    (template <class T = void, bool isReuseSource = false, bool isBasicBlock = false, class D, class S>
     BELAY_API void SoftmaxFlash),
    (const LocalTensor<D>& dst, const LocalTensor<S>& sum, const LocalTensor<S>& max,
     const LocalTensor<D>& src, const LocalTensor<D>& expMax, const LocalTensor<S>& inSum,
     const LocalTensor<S>& inMax),
    (const SoftMaxTiling& tiling, bool isUpdate = false, const SoftMaxShapeInfo& info = {}), {
      const belay::SoftmaxShape shape(src, tiling, info, false);
      belay::softmax("SoftmaxFlash", shape.flash(belay::Softmax::Result::Normalised, isUpdate, dst, sum, max,
                                                 src, expMax, inSum, inMax, scratch));
    })

BELAY_ROUTINE((template <class T = void, bool isUpdate = false, bool isReuseSource = false,
                         bool isBasicBlock = false, bool isDataFormatNZ = false,
                         const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG, class D, class S>
               BELAY_API void SoftmaxFlashV2),
              (const LocalTensor<D>& dst, const LocalTensor<S>& sum, const LocalTensor<S>& max,
               const LocalTensor<D>& src, const LocalTensor<D>& expMax, const LocalTensor<S>& inSum,
               const LocalTensor<S>& inMax),
              (const SoftMaxTiling& tiling, const SoftMaxShapeInfo& info = {}), {
                constexpr auto kConfig = config;
                const belay::SoftmaxShape shape(src, tiling, info, isDataFormatNZ, kConfig);
                belay::softmax("SoftmaxFlashV2",
                               shape.flash(belay::Softmax::Result::Exponentials, isUpdate, dst, sum, max, src,
                                           expMax, inSum, inMax, scratch));
              })

BELAY_ROUTINE(
    (template <class T, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
               bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
     BELAY_API void SoftmaxFlashV2),
    (const LocalTensor<T>& dst, const LocalTensor<T>& reduceMax, const LocalTensor<T>& sum,
     const LocalTensor<T>& max, const LocalTensor<T>& src, const LocalTensor<T>& expMax,
     const LocalTensor<T>& inSum, const LocalTensor<T>& inMax),
    (const SoftMaxTiling& tiling, const SoftMaxShapeInfo& info = {}), {
      constexpr auto kConfig = config;
      static_assert(kConfig.mode == SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC,
                    "With outReduceMax, SoftmaxFlashV2 needs SOFTMAX_OUTPUT_WITHOUT_BRC");
      const belay::SoftmaxShape shape(src, tiling, info, false, kConfig);
      belay::Softmax softmax = shape.flash(belay::Softmax::Result::Exponentials, isUpdate, dst, sum, max, src,
                                           expMax, inSum, inMax, scratch);
      softmax.block_max = belay::only_if(isUpdate, shape.column(reduceMax));
      belay::softmax("SoftmaxFlashV2", softmax);
    })

BELAY_ROUTINE(
    (template <class T, class U, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,
               bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>
     BELAY_API void SoftmaxFlashV3),
    (const LocalTensor<T>& dst, const LocalTensor<U>& mean, const LocalTensor<U>& sum,
     const LocalTensor<U>& max, const LocalTensor<T>& src, const LocalTensor<T>& expMax,
     const LocalTensor<U>& inMean, const LocalTensor<U>& inSum, const LocalTensor<U>& inMax),
    (const SoftMaxTiling& tiling, const SoftMaxParams& params), {
      const belay::SoftmaxShape shape(src, tiling, {params.srcM, params.srcK, params.oriSrcM, params.oriSrcK},
                                      false);
      belay::Softmax softmax = shape.flash(belay::Softmax::Result::Exponentials, isUpdate, dst, sum, max, src,
                                           expMax, inSum, inMax, scratch);
      softmax.after.mean = shape.column(mean);
      softmax.before.mean = belay::only_if(isUpdate, shape.column(inMean));
      softmax.alpha = params.alpha;
      softmax.blocks_so_far = params.loopCnt;
      belay::softmax("SoftmaxFlashV3", softmax);
    })

BELAY_ROUTINE((template <class T, bool isReuseSource = false, bool isDataFormatNZ = false>
               BELAY_API void SoftmaxGrad),
              (const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src),
              (const SoftMaxTiling& tiling, bool isFront = false, const SoftMaxShapeInfo& info = {}), {
                const belay::SoftmaxShape shape(src, tiling, info, isDataFormatNZ);
                belay::softmax_gradient("SoftmaxGrad", isFront ? shape.column(dst) : shape.matrix(dst),
                                        shape.matrix(grad), shape.matrix(src), shape.valid_columns(),
                                        scratch);
              })

BELAY_ROUTINE((template <class T, bool isBasicBlock = false, bool isDataFormatNZ = false>
               BELAY_API void SoftmaxGradFront),
              (const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src),
              (const SoftMaxTiling& tiling, const SoftMaxShapeInfo& info = {}), {
                const belay::SoftmaxShape shape(src, tiling, info, isDataFormatNZ);
                belay::softmax_gradient("SoftmaxGradFront", shape.column(dst), shape.matrix(grad),
                                        shape.matrix(src), shape.valid_columns(), scratch);
              })

template <class T1, class T2, bool isDataFormatNZ = false, uint8_t stepSizeMode = 0>
BELAY_API bool AdjustSoftMaxRes(const LocalTensor<T1>& softMaxRes, const LocalTensor<T2>& max, uint32_t from,
                                T1 to, const SoftMaxShapeInfo& info) {
  const belay::SoftmaxShape shape(
      softMaxRes, SoftMaxTiling{}, info, isDataFormatNZ,
      {true, 0, 0,
       stepSizeMode == 0 ? SoftmaxMode::SOFTMAX_NORMAL : SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC});
  return belay::replace_rows("AdjustSoftMaxRes", shape.matrix(softMaxRes), shape.column(max), from, to);
}

constexpr SoftMaxTiling SoftMaxFlashV2TilingFunc(const SoftMaxShapeInfo& info, uint32_t /*dataTypeSize1*/,
                                                 uint32_t dataTypeSize2, uint32_t /*localWorkSpaceSize*/,
                                                 bool /*isUpdate*/ = false, bool /*isBasicBlock*/ = false,
                                                 bool /*isDataFormatNZ*/ = false,
                                                 bool /*isFlashOutputBrc*/ = false) {
  return belay::softmax_tiling<SoftMaxTiling>(info.srcM, info.srcK, dataTypeSize2);
}

constexpr SoftMaxTiling SoftMaxFlashV2TilingFuncImpl(uint32_t srcM, uint32_t srcK, uint32_t /*dataTypeSize1*/,
                                                     uint32_t dataTypeSize2, uint32_t /*localWorkSpaceSize*/,
                                                     bool /*isUpdate*/ = false, bool /*isBasicBlock*/ = false,
                                                     bool /*isDataFormatNZ*/ = false,
                                                     bool /*isFlashOutputBrc*/ = false) {
  return belay::softmax_tiling<SoftMaxTiling>(srcM, srcK, dataTypeSize2);
}

}  // namespace AscendC
