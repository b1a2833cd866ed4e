// The types that a Matmul object is made from.
#pragma once

#include "adv_api/matmul/matmul_config.h"
#include "basic_api/mmad.h"
#include "belay/routines/matmul.h"
#include "belay/support/arithmetic.h"
#include "kernel_tiling/cube_tiling.h"

// A tiling that is known at compile time. What is not positive is left to run time.
struct MatmulApiStaticTiling {
#define BELAY_FIELD(name) int32_t name = -1;
  BELAY_CUBE_TILING_FIELDS(BELAY_FIELD)
#undef BELAY_FIELD
  MatmulConfig cfg = CFG_NORM;
};

namespace AscendC {

template <TPosition POSITION, CubeFormat FORMAT, class TYPE, bool ISTRANS = false,
          LayoutMode LAYOUT = LayoutMode::NONE, bool IBSHARE = false, TPosition SRCPOS = TPosition::GM>
struct MatmulType {
  using T = TYPE;
  static constexpr TPosition pos = POSITION, srcPos = SRCPOS;
  static constexpr CubeFormat format = FORMAT;
  static constexpr LayoutMode layout = LAYOUT;
  static constexpr bool isTrans = ISTRANS, ibShare = IBSHARE;
};

template <TPosition POSITION, TPosition SCALE_POSITION, CubeFormat FORMAT, class TYPE, bool ISTRANS = false,
          TPosition SRCPOS = TPosition::GM, CubeFormat SCALE_FORMAT = FORMAT, bool SCALE_ISTRANS = ISTRANS,
          TPosition SCALE_SRCPOS = SRCPOS, LayoutMode LAYOUT = LayoutMode::NONE, bool IBSHARE = false>
struct MatmulTypeWithScale : MatmulType<POSITION, FORMAT, TYPE, ISTRANS, LAYOUT, IBSHARE, SRCPOS> {
  static constexpr TPosition scalePosition = SCALE_POSITION, srcScalePos = SCALE_SRCPOS;
  static constexpr CubeFormat scaleFormat = SCALE_FORMAT;
  static constexpr bool isScaleTrans = SCALE_ISTRANS;
};

template <TPosition POSITION, TPosition INDEX_POSITION, CubeFormat FORMAT, class TYPE, bool ISTRANS = false,
          LayoutMode LAYOUT = LayoutMode::NONE, bool IBSHARE = false>
struct SparseMatmulType : MatmulType<POSITION, FORMAT, TYPE, ISTRANS, LAYOUT, IBSHARE> {
  static constexpr TPosition indexPosition = INDEX_POSITION;
};

template <class T>
struct GetMmDstType {
  using Type = std::conditional_t<belay::sum_type(belay::element_type_of<T>) == belay::ElementType::I32,
                                  int32_t, float>;
};
template <class T>
using GetDstType = GetMmDstType<T>;

struct DataCopyOutParams {
  uint16_t cBurstNum, burstLen, srcStride;
  uint32_t dstStride;
  uint16_t oriNSize;
  bool enUnitFlag;
  uint64_t quantScalar, cbufWorkspaceAddr;
};

template <
    void (*DataCopyOut)(const void*, const LocalTensor<int8_t>&, const void*, uint64_t, uint64_t) = nullptr,
    void (*CopyA1)(const LocalTensor<int8_t>&, const void*, int, int, int, int, uint64_t, uint64_t) = nullptr,
    void (*CopyB1)(const LocalTensor<int8_t>&, const void*, int, int, int, int, uint64_t, uint64_t) = nullptr>
struct MatmulCallBackFunc {
  static constexpr auto DataCopyOutPtr = DataCopyOut;
  static constexpr auto CopyA1Ptr = CopyA1;
  static constexpr auto CopyB1Ptr = CopyB1;
};

constexpr const MatmulConfig& ToMatmulConfig(const MatmulConfig& config) { return config; }
constexpr const MatmulConfig& ToMatmulConfig(const MatmulApiStaticTiling& tiling) { return tiling.cfg; }

namespace Impl {

constexpr int32_t L1_SIZE = ASC_L1_SIZE;
constexpr int32_t QUEUE_DEPTH = 1;

namespace Detail {

#define BELAY_MATMUL_POLICY(Name, blocks)                                 \
  template <const auto& MM_CFG, class...>                                 \
  struct Name {                                                           \
    static constexpr auto kPolicy = belay::MatmulOptions::Policy::blocks; \
  };
BELAY_MATMUL_POLICY(MatmulPolicy, All)
BELAY_MATMUL_POLICY(NBuffer33MatmulPolicy, All)
BELAY_MATMUL_POLICY(MatmulWithScalePolicy, All)
BELAY_MATMUL_POLICY(TrianUpperMatmulPolicy, UpperTriangle)
BELAY_MATMUL_POLICY(TrianLowerMatmulPolicy, LowerTriangle)
BELAY_MATMUL_POLICY(SplitMMatmulPolicy, HalfTheRowsEach)
BELAY_MATMUL_POLICY(SplitNMatmulPolicy, HalfTheColumnsEach)
#undef BELAY_MATMUL_POLICY

}  // namespace Detail
}  // namespace Impl

template <class A_TYPE, class B_TYPE, class C_TYPE, class BIAS_TYPE>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& config,
                                                   int32_t l1Size = Impl::L1_SIZE) {
  MatmulApiStaticTiling tiling;
  tiling.cfg = config;
  if (config.basicM == 0 || config.basicN == 0 || config.basicK == 0) return tiling;
  const auto known = [](uint32_t size) { return size > 0 ? static_cast<int32_t>(size) : -1; };
  tiling.singleCoreM = known(config.singleCoreM);
  tiling.singleCoreN = known(config.singleCoreN);
  tiling.singleCoreK = known(config.singleCoreK);
  tiling.baseM = config.basicM, tiling.baseN = config.basicN, tiling.baseK = config.basicK;
  const uint64_t a_bytes = belay::bytes_for<typename A_TYPE::T>(config.basicM * config.basicK);
  const uint64_t b_bytes = belay::bytes_for<typename B_TYPE::T>(config.basicN * config.basicK);
  const int32_t pairs = l1Size / (a_bytes + b_bytes);
  tiling.stepM = tiling.stepN = 1;
  tiling.stepKa = tiling.stepKb = pairs < 2 ? 1 : pairs / 2;
  tiling.depthA1 = tiling.depthB1 = pairs < 2 ? 1 : pairs / 2 * 2;
  tiling.dbL0A = 2 * a_bytes <= ASC_L0A_SIZE ? 2 : 1;
  tiling.dbL0B = 2 * b_bytes <= ASC_L0B_SIZE ? 2 : 1;
  tiling.dbL0C = 8 * config.basicM * config.basicN <= ASC_L0C_SIZE ? 2 : 1;
  tiling.isBias = config.enableSetBias;
  return tiling;
}

// The vendor's Matmul headers define these two, and programs use them.
template <class T, class U>
constexpr auto Ceil(T value, U divisor)
    -> std::enable_if_t<std::is_integral_v<T>, decltype(value / divisor)> {
  return belay::ceil_div(value, divisor);
}
// The empty pack lets a program's own template of this name win.
template <class T, class U, class... None>
constexpr auto CeilAlign(T value, U multiple, None...)
    -> std::enable_if_t<sizeof...(None) == 0, std::common_type_t<T, U>> {
  return belay::round_up(value, multiple);
}

}  // namespace AscendC
