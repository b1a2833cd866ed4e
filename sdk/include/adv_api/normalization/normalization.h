// LayerNorm and its relatives.
#pragma once

#include "adv_api/utils/rows.h"
#include "belay/routines/normalization.h"

namespace belay {

template <class T, class U>
Normalization row_normalization(Normalization::Statistics statistics, const AscendC::LocalTensor<T>& y,
                                const AscendC::LocalTensor<T>& x, const AscendC::LocalTensor<U>& gamma,
                                const AscendC::LocalTensor<U>& beta, uint32_t rows, uint32_t valid_columns,
                                uint32_t pitch, float epsilon, const Region& scratch) {
  static_assert(is_routine_float<T> && is_routine_float<U>,
                "The normalisation routines do not take this type on this chip");
  return {statistics,
          rows_of(y, rows, pitch),
          rows_of(x, rows, pitch),
          rows_of(gamma, 1, valid_columns),
          rows_of(beta, 1, valid_columns),
          valid_columns,
          epsilon,
          scratch};
}

// For the routines whose tiling describes a [B, S, H] tensor.
template <class T, class Tiling>
Normalization layer_normalization(const AscendC::LocalTensor<T>& y, const AscendC::LocalTensor<T>& mean,
                                  const AscendC::LocalTensor<T>& variance, const AscendC::LocalTensor<T>& x,
                                  const AscendC::LocalTensor<T>& gamma, const AscendC::LocalTensor<T>& beta,
                                  float epsilon, const Tiling& tiling, const Region& scratch) {
  const uint32_t rows = tiling.bLength * tiling.sLength;
  Normalization n = row_normalization(Normalization::Statistics::Computed, y, x, gamma, beta, rows,
                                      tiling.originalHLength, tiling.hLength, epsilon, scratch);
  n.mean = rows_of(mean, rows, 1);
  n.variance = rows_of(variance, rows, 1);
  return n;
}

template <class Config>
Normalization without_unused(Normalization n, const Config& config) {
  n.gamma = only_if(!config.isNoGamma, n.gamma);
  n.beta = only_if(!config.isNoBeta, n.beta);
  return n;
}

}  // namespace belay

namespace AscendC {

BELAY_ROUTINE((template <class T, bool isReuseSource = false> BELAY_API void LayerNorm),
              (const LocalTensor<T>& y, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
               const LocalTensor<T>& x, const LocalTensor<T>& gamma, const LocalTensor<T>& beta),
              (const T epsilon, const LayerNormTiling& tiling), {
                belay::normalize_rows(
                    "LayerNorm",
                    belay::layer_normalization(y, mean, variance, x, gamma, beta, epsilon, tiling, scratch));
              })

struct LayerNormConfig {
  bool isNoBeta = false;
  bool isNoGamma = false;
  bool isOnlyOutput = false;
  bool isOutputRstd = true;
};
inline constexpr LayerNormConfig LNCFG_NORM{};

struct LayerNormPara {
  uint32_t aLength, rLength, rLengthWithPadding;
};

BELAY_ROUTINE(
    (template <class U, class T, bool isReuseSource = false, const LayerNormConfig& config = LNCFG_NORM>
     BELAY_API void LayerNorm),
    (const LocalTensor<T>& y, const LocalTensor<float>& mean, const LocalTensor<float>& rstd,
     const LocalTensor<T>& x, const LocalTensor<U>& gamma, const LocalTensor<U>& beta, float epsilon),
    (const LayerNormPara& para, const LayerNormSeparateTiling&), {
      constexpr auto kConfig = config;
      belay::Normalization n =
          belay::row_normalization(belay::Normalization::Statistics::Computed, y, x, gamma, beta,
                                   para.aLength, para.rLength, para.rLengthWithPadding, epsilon, scratch);
      n.mean = belay::rows_of(mean, para.aLength, 1);
      (kConfig.isOutputRstd ? n.rstd : n.variance) = belay::rows_of(rstd, para.aLength, 1);
      belay::normalize_rows("LayerNorm", belay::without_unused(n, kConfig));
    })

struct NormalizeConfig {
  ReducePattern reducePattern = ReducePattern::AR;
  int32_t aLength = -1;
  bool isNoBeta = false;
  bool isNoGamma = false;
  bool isOnlyOutput = false;
};
inline constexpr NormalizeConfig NLCFG_NORM{};
inline constexpr NormalizeConfig NLCFG_NOBETA{ReducePattern::AR, -1, true, false};
inline constexpr NormalizeConfig NLCFG_NOGAMMA{ReducePattern::AR, -1, false, true};
inline constexpr NormalizeConfig NLCFG_NOOPT{ReducePattern::AR, -1, true, true};

struct NormalizePara {
  uint32_t aLength, rLength, rLengthWithPadding;
};

BELAY_ROUTINE(
    (template <class U, class T, bool isReuseSource = false, const NormalizeConfig& config = NLCFG_NORM>
     BELAY_API void Normalize),
    (const LocalTensor<T>& y, const LocalTensor<float>& rstd, const LocalTensor<float>& mean,
     const LocalTensor<float>& variance, const LocalTensor<T>& x, const LocalTensor<U>& gamma,
     const LocalTensor<U>& beta),
    (float epsilon, const NormalizePara& para), {
      constexpr auto kConfig = config;
      belay::Normalization n =
          belay::row_normalization(belay::Normalization::Statistics::Given, y, x, gamma, beta, para.aLength,
                                   para.rLength, para.rLengthWithPadding, epsilon, scratch);
      n.mean = belay::rows_of(mean, para.aLength, 1);
      n.variance = belay::rows_of(variance, para.aLength, 1);
      n.rstd = belay::rows_of(rstd, para.aLength, 1);
      belay::normalize_rows("Normalize", belay::without_unused(n, kConfig));
    })

BELAY_ROUTINE((template <class T, bool isBasicBlock = false> BELAY_API void RmsNorm),
              (const LocalTensor<T>& y, const LocalTensor<T>& x, const LocalTensor<T>& gamma),
              (const T epsilon, const RmsNormTiling& tiling), {
                belay::Normalization n =
                    belay::row_normalization(belay::Normalization::Statistics::AboutZero, y, x, gamma, gamma,
                                             tiling.bLength * tiling.sLength, tiling.originalHLength,
                                             tiling.hLength, epsilon, scratch);
                n.beta = {};
                belay::normalize_rows("RmsNorm", n);
              })

// The reference calls the third result rstd, but the vendor's example expects the variance there.
BELAY_ROUTINE((template <class T, bool isReuseSrc = false, bool isBasicBlock = false>
               BELAY_API void DeepNorm),
              (const LocalTensor<T>& y, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
               const LocalTensor<T>& x, const LocalTensor<T>& gx, const LocalTensor<T>& beta,
               const LocalTensor<T>& gamma),
              (const T alpha, const T epsilon, const DeepNormTiling& tiling), {
                belay::Normalization n =
                    belay::layer_normalization(y, mean, variance, x, gamma, beta, epsilon, tiling, scratch);
                n.residual = belay::rows_of(gx, n.x.rows, n.x.columns);
                n.alpha = alpha;
                belay::normalize_rows("DeepNorm", n);
              })

BELAY_ROUTINE((template <class T, bool isReuseSource = false, bool isBasicBlock = false>
               BELAY_API void BatchNorm),
              (const LocalTensor<T>& y, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
               const LocalTensor<T>& x, const LocalTensor<T>& gamma, const LocalTensor<T>& beta),
              (const T epsilon, const BatchNormTiling& tiling), {
                const uint32_t rows = tiling.originalBLength, columns = tiling.meanVarSize;
                belay::Normalization n =
                    belay::row_normalization(belay::Normalization::Statistics::Computed, y, x, gamma, beta,
                                             rows, columns, columns, epsilon, scratch);
                n.gamma = belay::rows_of(gamma, 1, rows);
                n.beta = belay::rows_of(beta, 1, rows);
                n.mean = belay::rows_of(mean, 1, columns);
                n.variance = belay::rows_of(variance, 1, columns);
                belay::normalize_columns("BatchNorm", n);
              })

BELAY_ROUTINE((template <class T, bool isReuseSource = false> BELAY_API void GroupNorm),
              (const LocalTensor<T>& y, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
               const LocalTensor<T>& x, const LocalTensor<T>& gamma, const LocalTensor<T>& beta),
              (const T epsilon, const GroupNormTiling& tiling), {
                belay::Normalization n = belay::row_normalization(
                    belay::Normalization::Statistics::Computed, y, x, gamma, beta, tiling.n * tiling.c,
                    tiling.hw, tiling.hwAlignSize, epsilon, scratch);
                n.gamma = belay::rows_of(gamma, 1, tiling.c);
                n.beta = belay::rows_of(beta, 1, tiling.c);
                n.mean = belay::rows_of(mean, tiling.n * tiling.g, 1);
                n.variance = belay::rows_of(variance, tiling.n * tiling.g, 1);
                belay::normalize_groups("GroupNorm", n);
              })

struct LayerNormGradShapeInfo {
  DataFormat dataFormat = DataFormat::ND;
};

BELAY_ROUTINE((template <class T, bool isReuseSource = false> BELAY_API void LayerNormGrad),
              (const LocalTensor<T>& dx, const LocalTensor<T>& resForGamma, const LocalTensor<T>& dy,
               const LocalTensor<T>& x, const LocalTensor<T>& variance, const LocalTensor<T>& mean,
               const LocalTensor<T>& gamma),
              (T epsilon, const LayerNormGradTiling& tiling, const LayerNormGradShapeInfo& = {}), {
                const belay::Normalization n = belay::layer_normalization(
                    resForGamma, mean, variance, x, gamma, gamma, epsilon, tiling, scratch);
                belay::normalization_gradient("LayerNormGrad", n, belay::rows_of(dx, n.x.rows, n.x.columns),
                                              belay::rows_of(dy, n.x.rows, n.x.columns));
              })

BELAY_ROUTINE((template <class T, bool isReuseSource = false> BELAY_API void LayerNormGradBeta),
              (const LocalTensor<T>& dgamma, const LocalTensor<T>& dbeta, const LocalTensor<T>& resForGamma,
               const LocalTensor<T>& dy),
              (const LayerNormGradBetaTiling& tiling), {
                const uint32_t rows = tiling.bLength * tiling.sLength, columns = tiling.hLength;
                belay::affine_gradients("LayerNormGradBeta", belay::rows_of(dgamma, 1, columns),
                                        belay::rows_of(dbeta, 1, columns),
                                        belay::rows_of(resForGamma, rows, columns),
                                        belay::rows_of(dy, rows, columns), scratch);
              })

struct WelfordUpdateConfig {
  constexpr WelfordUpdateConfig(bool inplace = false) : isInplace(inplace) {}

  bool isInplace;
};
inline constexpr WelfordUpdateConfig WFUPDATE_DEFAULT_CFG;

struct WelfordUpdateParam {
  uint32_t rnLength, abLength, abComputeLength;
  float nRec;
};

BELAY_ROUTINE((template <class T, class U, bool isReuseSource = false,
                         const WelfordUpdateConfig& config = WFUPDATE_DEFAULT_CFG>
               BELAY_API void WelfordUpdate),
              (const LocalTensor<U>& mean, const LocalTensor<U>& variance, const LocalTensor<U>& inMean,
               const LocalTensor<U>& inVariance, const LocalTensor<T>& x),
              (const WelfordUpdateParam& para), {
                constexpr auto kConfig = config;
                const uint32_t count = kConfig.isInplace ? para.abLength : para.abComputeLength;
                belay::update_moments(
                    "WelfordUpdate", {belay::rows_of(mean, 1, count), belay::rows_of(variance, 1, count)},
                    {belay::rows_of(inMean, 1, count), belay::rows_of(inVariance, 1, count)},
                    belay::rows_of(x, 1, para.abComputeLength), para.nRec, scratch);
              })

struct WelfordFinalizeConfig {
  constexpr WelfordFinalizeConfig(bool corrects = false) : isCorrection(corrects) {}

  bool isCorrection;
};
inline constexpr WelfordFinalizeConfig WFFINALIZE_DEFAULT_CFG;

struct WelfordFinalizePara {
  uint32_t rnLength, abLength, headCount, headCountLength, tailCount, tailCountLength;
  float abRec, rRec, rRecWithCorrection;
};

BELAY_ROUTINE(
    (template <bool isReuseSource = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG>
     BELAY_API void WelfordFinalize),
    (const LocalTensor<float>& mean, const LocalTensor<float>& variance, const LocalTensor<float>& inMean,
     const LocalTensor<float>& inVariance, const LocalTensor<int32_t>& counts),
    (const WelfordFinalizePara& para), {
      constexpr auto kConfig = config;
      belay::merge_moments(
          "WelfordFinalize", {belay::rows_of(mean, 1, 1), belay::rows_of(variance, 1, 1)},
          {belay::rows_of(inMean, 1, para.abLength), belay::rows_of(inVariance, 1, para.abLength)},
          {belay::rows_of(counts, 1, para.abLength), 0, 0, 0}, para.rRec,
          kConfig.isCorrection ? para.rRecWithCorrection : para.rRec, scratch);
    })

// Without a tail, every column has seen rnLength samples.
BELAY_ROUTINE(
    (template <bool isReuseSource = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG>
     BELAY_API void WelfordFinalize),
    (const LocalTensor<float>& mean, const LocalTensor<float>& variance, const LocalTensor<float>& inMean,
     const LocalTensor<float>& inVariance),
    (const WelfordFinalizePara& para), {
      constexpr auto kConfig = config;
      const bool has_tail = para.tailCountLength != 0;
      belay::merge_moments(
          "WelfordFinalize", {belay::rows_of(mean, 1, 1), belay::rows_of(variance, 1, 1)},
          {belay::rows_of(inMean, 1, para.abLength), belay::rows_of(inVariance, 1, para.abLength)},
          {{},
           has_tail ? para.headCountLength : para.abLength,
           has_tail ? para.headCount : para.rnLength,
           para.tailCount},
          has_tail ? para.rRec : para.abRec / para.rnLength,
          kConfig.isCorrection ? para.rRecWithCorrection : para.rRec, scratch);
    })

}  // namespace AscendC
