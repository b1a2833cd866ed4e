// The host's side of Matmul: describe a product, and get its TCubeTiling.
#pragma once

#include "belay/routines/matmul_tiler.h"
#include "kernel_tiling/cube_tiling.h"
#include "register/tilingdata_base.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {

#define BELAY_FIELD(name) TILING_DATA_FIELD_DEF(int32_t, name)
BEGIN_TILING_DATA_DEF(TCubeTiling)
BELAY_CUBE_TILING_FIELDS(BELAY_FIELD)
END_TILING_DATA_DEF
#undef BELAY_FIELD

}  // namespace optiling

namespace matmul_tiling {

enum class TPosition : int32_t {
  GM,
  A1,
  A2,
  B1,
  B2,
  C1,
  C2,
  CO1,
  CO2,
  VECIN,
  VECOUT,
  VECCALC,
  LCM = VECCALC,
  SPM,
  SHM = SPM,
  TSCM,
  MAX
};
enum class CubeFormat : int32_t {
  ND,
  NZ,
  ZN,
  ZZ,
  NN,
  ND_ALIGN,
  SCALAR,
  VECTOR,
  ROW_MAJOR = ND,
  COLUMN_MAJOR = 8
};
enum class MatrixTraverse : int32_t { NOSET, FIRSTM, FIRSTN };
enum class MatrixMadType : int32_t { NORMAL, HF32, MXMODE };
enum class DequantType : int32_t { SCALAR, TENSOR };
enum class ScheduleType : int32_t { INNER_PRODUCT, OUTER_PRODUCT, N_BUFFER_33 };
enum class DataType : int32_t {
  DT_FLOAT,
  DT_FLOAT16,
  DT_INT8,
  DT_INT32,
  DT_UINT8,
  DT_INT16 = 6,
  DT_UINT16,
  DT_UINT32,
  DT_INT64,
  DT_UINT64,
  DT_DOUBLE,
  DT_BOOL,
  DT_BF16 = 27,
  DT_UNDEFINED,
  DT_INT4,
  DT_BFLOAT16 = 33,
  DT_HIFLOAT8,
  DT_FLOAT8_E4M3FN,
  DT_FLOAT8_E5M2,
  DT_FLOAT4_E2M1,
  DT_FLOAT8_E8M0,
  DT_FLOAT4_E1M2,
  DT_MAX
};

struct PlatformInfo {
  platform_ascendc::SocVersion socVersion;
  uint64_t l1Size, l0CSize, ubSize, l0ASize, l0BSize;
};

struct MatmulConfigParams {
  MatmulConfigParams(int32_t type = 1, bool caches_ub = false,
                     ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                     MatrixTraverse order = MatrixTraverse::NOSET, bool converts_in_ub = false)
      : mmConfigType(type),
        enableL1CacheUB(caches_ub),
        scheduleType(schedule),
        traverse(order),
        enVecND2NZ(converts_in_ub) {}

  int32_t mmConfigType;
  bool enableL1CacheUB;
  ScheduleType scheduleType;
  MatrixTraverse traverse;
  bool enVecND2NZ;
};

struct SysTilingTempBufSize {
  int32_t ubSize = 0, l1Size = 0, l0cSize = 0;
};

// Setters return 0, or -1 for a value that they refuse.
class MatmulApiTilingBase {
 public:
  MatmulApiTilingBase();
  explicit MatmulApiTilingBase(const platform_ascendc::PlatformAscendC& platform);
  explicit MatmulApiTilingBase(const PlatformInfo& platform);

  int32_t SetAType(TPosition pos, CubeFormat type, DataType dataType, bool isTrans = false);
  int32_t SetBType(TPosition pos, CubeFormat type, DataType dataType, bool isTrans = false);
  int32_t SetCType(TPosition pos, CubeFormat type, DataType dataType);
  int32_t SetBiasType(TPosition pos, CubeFormat type, DataType dataType);
  int32_t EnableBias(bool isBias = false) { return tiling_.isBias = isBias, 0; }
  int32_t SetBias(bool isBias = false) { return EnableBias(isBias); }
  int32_t SetMadType(MatrixMadType type) {
    return request_.is_block_scaled = type == MatrixMadType::MXMODE, 0;
  }

  int32_t SetShape(int32_t m, int32_t n, int32_t k) { return set(&Dimension::computed, m, n, k); }
  int32_t SetOrgShape(int32_t m, int32_t n, int32_t k) { return SetOrgShape(m, n, k, k); }
  int32_t SetOrgShape(int32_t m, int32_t n, int32_t ka, int32_t kb) {
    return request_.whole_kb = kb, set(&Dimension::whole, m, n, ka);
  }
  int32_t SetFixSplit(int32_t baseM = -1, int32_t baseN = -1, int32_t baseK = -1) {
    return set(&Dimension::base, baseM, baseN, baseK);
  }
  int32_t SetSplitRange(int32_t maxM = -1, int32_t maxN = -1, int32_t maxK = -1, int32_t minM = -1,
                        int32_t minN = -1, int32_t minK = -1) {
    return set(&Dimension::max_base, maxM, maxN, maxK) | set(&Dimension::min_base, minM, minN, minK);
  }
  int32_t SetBufferSpace(int32_t l1Size = -1, int32_t l0CSize = -1, int32_t ubSize = -1, int32_t btSize = -1);
  int32_t SetTraverse(MatrixTraverse traverse) {
    return tiling_.iterateOrder = traverse == MatrixTraverse::FIRSTN, 0;
  }
  void SetMatmulConfigParams(int32_t type = 1, bool caches_ub = false,
                             ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                             MatrixTraverse order = MatrixTraverse::NOSET, bool converts_in_ub = false) {
    SetMatmulConfigParams(MatmulConfigParams(type, caches_ub, schedule, order, converts_in_ub));
  }
  void SetMatmulConfigParams(const MatmulConfigParams& params) {
    if (params.traverse != MatrixTraverse::NOSET) SetTraverse(params.traverse);
  }

  int32_t SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d);
  int32_t SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d);
  int32_t SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d);
  int32_t SetBatchInfoForNormal(int32_t batchA, int32_t batchB, int32_t m, int32_t n, int32_t k);
  int32_t SetBatchNum(int32_t batch) { return tiling_.BatchNum = batch, 0; }

  // These have no bearing on the tilings that Belay chooses.
  int32_t SetScaleAType(TPosition, CubeFormat, bool = false) { return 0; }
  int32_t SetScaleBType(TPosition, CubeFormat, bool = true) { return 0; }
  int32_t SetDequantType(DequantType) { return 0; }
  int32_t SetSparse(bool = false) { return 0; }
  int32_t SetDoubleBuffer(bool, bool, bool, bool, bool = true, bool = true) { return 0; }
  bool EnableL1BankConflictOptimise() { return false; }

  int64_t GetTiling(AscendC::tiling::TCubeTiling& tiling) {
    if (!belay::plan_matmul(request_, tiling_)) return -1;
    tiling = {tiling_};
    return 0;
  }
  int64_t GetTiling(optiling::TCubeTiling& tiling) {
    if (!belay::plan_matmul(request_, tiling_)) return -1;
#define BELAY_FIELD(name) tiling.set_##name(tiling_.name);
    BELAY_CUBE_TILING_FIELDS(BELAY_FIELD)
#undef BELAY_FIELD
    return 0;
  }
  int32_t GetBaseM() const { return tiling_.baseM; }
  int32_t GetBaseN() const { return tiling_.baseN; }
  int32_t GetBaseK() const { return tiling_.baseK; }

 protected:
  using Dimension = belay::MatmulRequest::Dimension;

  int32_t set(int32_t Dimension::* field, int32_t m, int32_t n, int32_t k) {
    request_.m.*field = m, request_.n.*field = n, request_.k.*field = k;
    return 0;
  }

  belay::MatmulRequest request_;
  belay::CubeTiling tiling_;
};

class MatmulApiTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;
};

class MultiCoreMatmulTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;

  int32_t SetDim(int32_t dim) { return request_.cores = dim, dim > 0 ? 0 : -1; }
  void EnableMultiCoreSplitK(bool flag) { request_.splits_k = flag; }
  void SetSplitK(bool flag) { EnableMultiCoreSplitK(flag); }
  int32_t SetSingleShape(int32_t m = -1, int32_t n = -1, int32_t k = -1) {
    return set(&Dimension::single, m, n, k);
  }
  int32_t SetAlignSplit(int32_t m, int32_t n, int32_t k) { return set(&Dimension::single_multiple, m, n, k); }
  int32_t SetSingleRange(int32_t maxM = -1, int32_t maxN = -1, int32_t maxK = -1, int32_t minM = -1,
                         int32_t minN = -1, int32_t minK = -1) {
    return set(&Dimension::max_single, maxM, maxN, maxK) | set(&Dimension::min_single, minM, minN, minK);
  }

  int32_t GetSingleShape(int32_t& m, int32_t& n, int32_t& k) const;
  int32_t GetCoreNum(int32_t& dim, int32_t& mDim, int32_t& nDim) const;
};

class BatchMatmulTiling : public MultiCoreMatmulTiling {
 public:
  using MultiCoreMatmulTiling::MultiCoreMatmulTiling;

  int32_t GetCoreNum(int32_t& dim, int32_t& mDim, int32_t& nDim, int32_t& batchCoreM,
                     int32_t& batchCoreN) const {
    batchCoreM = batchCoreN = 1;
    return MultiCoreMatmulTiling::GetCoreNum(dim, mDim, nDim);
  }
};

}  // namespace matmul_tiling

// What a tiling takes of each memory. Neither chip needs UB for a Matmul.
#define BELAY_TMP_BUF_SIZE(Name)                                                                             \
  inline int32_t Name(optiling::TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& size) {            \
    size.ubSize = tiling.get_shareUbSize(), size.l1Size = tiling.get_shareL1Size(),                          \
    size.l0cSize = tiling.get_shareL0CSize();                                                                \
    return 0;                                                                                                \
  }                                                                                                          \
  inline int32_t Name##V2(AscendC::tiling::TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& size) { \
    size.ubSize = tiling.shareUbSize, size.l1Size = tiling.shareL1Size, size.l0cSize = tiling.shareL0CSize;  \
    return 0;                                                                                                \
  }
BELAY_TMP_BUF_SIZE(MatmulGetTmpBufSize)
BELAY_TMP_BUF_SIZE(MultiCoreMatmulGetTmpBufSize)
BELAY_TMP_BUF_SIZE(BatchMatmulGetTmpBufSize)
#undef BELAY_TMP_BUF_SIZE
