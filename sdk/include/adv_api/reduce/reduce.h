// Reductions and running sums along one axis of a matrix.
#pragma once

#include "adv_api/utils/rows.h"
#include "belay/routines/reduce.h"

namespace AscendC {

// A is an axis that stays, and R one that is reduced.
namespace Pattern::Reduce {
struct AR {};
struct RA {};
struct R {};
}  // namespace Pattern::Reduce

}  // namespace AscendC

namespace belay {

template <class Pattern, class T>
BELAY_API void reduce_by_pattern(const Call& call, Reduction reduction, bool averages,
                                 const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src,
                                 const uint32_t shape[], bool is_padded, const Region& scratch) {
  using namespace AscendC::Pattern::Reduce;
  static_assert(is_one_of<Pattern, AR, RA>, "The pattern of a reduction is Pattern::Reduce::AR or RA");
  reduce_matrix(
      call, reduction, std::is_same_v<Pattern, AR> ? Along::Rows : Along::Columns, averages, region_of(dst),
      rows_of(src, shape[0], shape[1], is_padded ? block_aligned(shape[1], element_type_of<T>) : shape[1]),
      scratch);
}

}  // namespace belay

namespace AscendC {

// The last arguments are the types that the A2 takes. The 950 ignores srcInnerPad in three of these, and
// takes rows as they are shaped.
#define BELAY_PATTERN_REDUCTION(name, reduction, averages, is_dense_on_950, ...)                         \
  BELAY_ROUTINE((template <class T, class pattern, bool isReuseSource = false> BELAY_API void name),     \
                (const LocalTensor<T>& dst, const LocalTensor<T>& src),                                  \
                (const uint32_t srcShape[], bool srcInnerPad), {                                         \
                  static_assert(belay::is_one_of<T, __VA_ARGS__> ||                                      \
                                    (__NPU_ARCH__ == 3510 && (!averages || belay::is_routine_float<T>)), \
                                #name " does not take this type on this chip");                          \
                  belay::reduce_by_pattern<pattern>(                                                     \
                      #name, belay::Reduction::reduction, averages, dst, src, srcShape,                  \
                      srcInnerPad && !(is_dense_on_950 && __NPU_ARCH__ == 3510), scratch);               \
                })
BELAY_PATTERN_REDUCTION(ReduceSum, Sum, false, true, float)
BELAY_PATTERN_REDUCTION(ReduceMean, Sum, true, false, float)
BELAY_PATTERN_REDUCTION(ReduceProd, Product, false, false, float)
BELAY_PATTERN_REDUCTION(ReduceMax, Max, false, true, half, float)
BELAY_PATTERN_REDUCTION(ReduceMin, Min, false, true, half, float)
BELAY_PATTERN_REDUCTION(ReduceAny, Max, false, false, uint8_t, float)
BELAY_PATTERN_REDUCTION(ReduceAll, Min, false, false, uint8_t, float)
#undef BELAY_PATTERN_REDUCTION

struct SumParams {
  uint32_t outter = 1, inner, n;
};

BELAY_ROUTINE(
    (template <class T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false>
     BELAY_API void Sum),
    (const LocalTensor<T>& dst, const LocalTensor<T>& src), (const SumParams& params), {
      static_assert(belay::is_one_of<T, half, float>, "Sum takes half or float");
      belay::reduce_matrix("Sum", belay::Reduction::Sum, belay::Along::Rows, false, belay::region_of(dst),
                           belay::rows_of(src, params.outter, params.n, params.inner), scratch);
    })

struct MeanParams {
  uint32_t outter = 1, inner, n;
};

BELAY_ROUTINE((template <class T, class accType = T, bool isReuseSource = false, bool isBasicBlock = false,
                         int32_t reduceDim = -1>
               BELAY_API void Mean),
              (const LocalTensor<T>& dst, const LocalTensor<T>& src), (const MeanParams& params), {
                static_assert(belay::is_one_of<T, half, float>, "Mean takes half or float");
                belay::reduce_matrix("Mean", belay::Reduction::Sum, belay::Along::Rows, true,
                                     belay::region_of(dst),
                                     belay::rows_of(src, params.outter, params.n, params.inner), scratch);
              })

BELAY_ROUTINE((template <class T, bool isReuseSource = false> BELAY_API void ReduceXorSum),
              (const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1),
              (uint32_t calCount), {
                static_assert(std::is_same_v<T, int16_t>, "ReduceXorSum takes int16_t");
                belay::sum_of_xor("ReduceXorSum", belay::rows_of(dst, 1, 1),
                                  belay::rows_of(src0, 1, calCount), belay::rows_of(src1, 1, calCount),
                                  scratch);
              })

enum class CumSumAlgorithm { CUMSUM_ALGORITHM_LINEBYLINE, CUMSUM_ALGORITHM_SKLANSKY };

struct CumSumConfig {
  bool isLastAxis = true;
  bool isReuseSource = false;
  bool outputLastRow = false;
  CumSumAlgorithm algorithm = CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE;
};
inline constexpr CumSumConfig defaultCumSumConfig{true, false, true};

struct CumSumInfo {
  uint32_t outter = 0, inner = 0;
};

BELAY_ROUTINE((template <class T, const CumSumConfig& config = defaultCumSumConfig> BELAY_API void CumSum),
              (const LocalTensor<T>& dst, const LocalTensor<T>& lastRow, const LocalTensor<T>& src),
              (const CumSumInfo& info), {
                constexpr auto kConfig = config;
                static_assert(belay::is_one_of<T, half, float>, "CumSum takes half or float");
                belay::accumulate(
                    "CumSum", kConfig.isLastAxis ? belay::Along::Rows : belay::Along::Columns,
                    belay::rows_of(dst, info.outter, info.inner),
                    belay::only_if(kConfig.outputLastRow, belay::rows_of(lastRow, 1, info.inner)),
                    belay::rows_of(src, info.outter, info.inner), scratch);
              })

}  // namespace AscendC
