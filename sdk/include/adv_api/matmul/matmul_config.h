// The compile-time settings of a Matmul object. Most of them tune the card's pipeline and change no result.
#pragma once

#include "cce/language.h"

enum class CubeFormat { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, ROW_MAJOR = ND, COLUMN_MAJOR = 8 };
enum class LayoutMode { NONE, BSNGD, SBNGD, BNGS1S2, NORMAL };
enum class BatchMode { NONE, BATCH_LESS_THAN_L1, BATCH_LARGE_THAN_L1, SINGLE_LARGE_THAN_L1 };
enum class IterateOrder { ORDER_M, ORDER_N, UNDEF };
enum class ScheduleType { INNER_PRODUCT, OUTER_PRODUCT };
enum class MatmulConfigMode { CONFIG_NORM, CONFIG_MDL, CONFIG_SPECIALMDL, CONFIG_IBSHARE };
enum BatchOutMode { SINGLE_BATCH, MULTI_BATCH, DYNAMIC };
enum IterateMode : uint8_t {
  ITERATE_MODE_NORMAL = 1,
  ITERATE_MODE_ALL = 2,
  ITERATE_MODE_BATCH = 4,
  ITERATE_MODE_N_BATCH = 8,
  ITERATE_MODE_DEFAULT = 0xFF
};

// Programs list these by position, too.
struct MatmulConfig {
  bool doNorm = false, doBasicBlock = false, doMultiDataLoad = false;
  uint32_t basicM = 0, basicN = 0, basicK = 0;
  bool intrinsicsCheck = false, isNBatch = false, enVecND2NZ = false, doSpecialBasicBlock = false;
  uint32_t doMTE2Preload = 0;
  uint32_t singleCoreM = 0, singleCoreN = 0, singleCoreK = 0, stepM = 0, stepN = 0, baseMN = 0,
           singleCoreMN = 0;
  bool enUnitFlag = true, isPerTensor = false, hasAntiQuantOffset = false, doIBShareNorm = false,
       doSpecialMDL = false;
  bool enableInit = true;
  BatchMode batchMode = BatchMode::NONE;
  bool enableEnd = true, enableGetTensorC = true, enableSetOrgShape = true, enableSetBias = true,
       enableSetTail = true;
  bool enableQuantVector = true, enableSetDefineData = true;
  uint8_t iterateMode = ITERATE_MODE_DEFAULT;
  bool enableReuse = true, enableUBReuse = true, enableL1CacheUB = false, intraBlockPartSum = false;
  IterateOrder iterateOrder = IterateOrder::UNDEF;
  ScheduleType scheduleType = ScheduleType::INNER_PRODUCT;
  bool enableDoubleCache = false, isBiasBatch = true, enableStaticPadZeros = false, isPartialOutput = false;
  bool enableMixDualMaster = false, isA2B2Shared = false, isEnableChannelSplit = false,
       enableKdimReorderLoad = false;
  bool isCO1Shared = false;
  uint32_t sharedCO1BufferSize = 64 * 1024;
  BatchOutMode bmmOutMode = SINGLE_BATCH;
  bool enableL1BankConflictOptimise = false, enableRelu = false;
};

struct MatmulShapeParams {
  uint32_t singleCoreM = 0, singleCoreN = 0, singleCoreK = 0, basicM = 0, basicN = 0, basicK = 0;
};

struct MatmulBiasParams {
  bool enableSetBias = true;
};

struct MatmulQuantParams {
  bool isPerTensor = false, hasAntiQuantOffset = false;
};

struct MatmulBatchParams {
  bool isNBatch = false;
  BatchMode batchMode = BatchMode::NONE;
  bool isBiasBatch = true;
  BatchOutMode bmmOutMode = SINGLE_BATCH;
};

struct MatmulFuncParams {
  bool intrinsicsCheck = false, enVecND2NZ = false, enableDoubleCache = false, enableL1CacheUB = false;
  uint32_t doMTE2Preload = 0;
  IterateOrder iterateOrder = IterateOrder::UNDEF;
  ScheduleType scheduleType = ScheduleType::INNER_PRODUCT;
  bool enableReuse = true, enableUBReuse = false, isPartialOutput = false, isA2B2Shared = false;
  bool isEnableChannelSplit = false, enableKdimReorderLoad = false, enableL1BankConflictOptimise = false;
};

namespace belay {

constexpr void apply(MatmulConfig& config, const MatmulShapeParams& p) {
  config.singleCoreM = p.singleCoreM, config.singleCoreN = p.singleCoreN, config.singleCoreK = p.singleCoreK;
  config.basicM = p.basicM, config.basicN = p.basicN, config.basicK = p.basicK;
}

constexpr void apply(MatmulConfig& config, const MatmulBiasParams& p) {
  config.enableSetBias = p.enableSetBias;
}

constexpr void apply(MatmulConfig& config, const MatmulQuantParams& p) {
  config.isPerTensor = p.isPerTensor, config.hasAntiQuantOffset = p.hasAntiQuantOffset;
}

constexpr void apply(MatmulConfig& config, const MatmulBatchParams& p) {
  config.isNBatch = p.isNBatch, config.batchMode = p.batchMode;
  config.isBiasBatch = p.isBiasBatch, config.bmmOutMode = p.bmmOutMode;
}

constexpr void apply(MatmulConfig& config, const MatmulFuncParams& p) {
  config.intrinsicsCheck = p.intrinsicsCheck, config.enVecND2NZ = p.enVecND2NZ;
  config.enableDoubleCache = p.enableDoubleCache, config.enableL1CacheUB = p.enableL1CacheUB;
  config.doMTE2Preload = p.doMTE2Preload, config.iterateOrder = p.iterateOrder,
  config.scheduleType = p.scheduleType;
  config.enableReuse = p.enableReuse, config.enableUBReuse = p.enableUBReuse;
  config.isPartialOutput = p.isPartialOutput, config.isA2B2Shared = p.isA2B2Shared;
  config.isEnableChannelSplit = p.isEnableChannelSplit,
  config.enableKdimReorderLoad = p.enableKdimReorderLoad;
  config.enableL1BankConflictOptimise = p.enableL1BankConflictOptimise;
}

}  // namespace belay

template <MatmulConfigMode mode, class... Params>
constexpr MatmulConfig GetMMConfig(const Params&... params) {
  MatmulConfig config;
  config.doNorm = mode == MatmulConfigMode::CONFIG_NORM;
  config.doMultiDataLoad = mode == MatmulConfigMode::CONFIG_MDL;
  config.doSpecialMDL = mode == MatmulConfigMode::CONFIG_SPECIALMDL;
  config.doIBShareNorm = mode == MatmulConfigMode::CONFIG_IBSHARE;
  config.enUnitFlag = config.doNorm || config.doIBShareNorm;
  config.batchMode = config.enUnitFlag ? BatchMode::BATCH_LESS_THAN_L1 : BatchMode::NONE;
  (belay::apply(config, params), ...);
  return config;
}

constexpr MatmulConfig GetNormalConfig(
    bool intrinsicsLimit = false, bool batchLoop = false, bool isVecND2NZ = false,
    BatchMode bmmMode = BatchMode::BATCH_LESS_THAN_L1, bool isMsgReuse = true,
    IterateOrder iterateOrder = IterateOrder::UNDEF, ScheduleType scheduleType = ScheduleType::INNER_PRODUCT,
    bool enUnitFlag = true, bool enableMixDualMaster = false, BatchOutMode bmmOutMode = SINGLE_BATCH) {
  MatmulConfig config = GetMMConfig<MatmulConfigMode::CONFIG_NORM>(
      MatmulBatchParams{batchLoop, bmmMode, true, bmmOutMode},
      MatmulFuncParams{intrinsicsLimit, isVecND2NZ, false, false, 0, iterateOrder, scheduleType, isMsgReuse,
                       true});
  config.enUnitFlag = enUnitFlag, config.enableMixDualMaster = enableMixDualMaster;
  return config;
}

constexpr MatmulConfig GetMDLConfig(bool intrinsicsLimit = false, bool batchLoop = false,
                                    uint32_t doMTE2Preload = 0, bool isVecND2NZ = false,
                                    bool isPerTensor = false, bool hasAntiQuantOffset = false,
                                    bool enUnitFlag = false, bool isMsgReuse = true,
                                    bool enableUBReuse = true, bool enableL1CacheUB = false,
                                    bool enableMixDualMaster = false, bool enableKdimReorderLoad = false) {
  MatmulConfig config = GetMMConfig<MatmulConfigMode::CONFIG_MDL>(
      MatmulBatchParams{batchLoop}, MatmulQuantParams{isPerTensor, hasAntiQuantOffset},
      MatmulFuncParams{intrinsicsLimit, isVecND2NZ, false, enableL1CacheUB, doMTE2Preload});
  config.enUnitFlag = enUnitFlag, config.enableReuse = isMsgReuse, config.enableUBReuse = enableUBReuse;
  config.enableMixDualMaster = enableMixDualMaster, config.enableKdimReorderLoad = enableKdimReorderLoad;
  return config;
}

constexpr MatmulConfig GetSpecialMDLConfig(bool intrinsicsLimit = false, bool batchLoop = false,
                                           uint32_t doMTE2Preload = 0, bool isVecND2NZ = false,
                                           bool isPerTensor = false, bool hasAntiQuantOffset = false) {
  MatmulConfig config =
      GetMDLConfig(intrinsicsLimit, batchLoop, doMTE2Preload, isVecND2NZ, isPerTensor, hasAntiQuantOffset);
  config.doMultiDataLoad = false, config.doSpecialMDL = true;
  return config;
}

constexpr MatmulConfig GetBasicConfig(uint32_t basicM, uint32_t basicN, uint32_t basicK,
                                      bool intrinsicsLimit = false, bool batchLoop = false,
                                      BatchMode bmmMode = BatchMode::BATCH_LESS_THAN_L1) {
  MatmulConfig config = GetNormalConfig(intrinsicsLimit, batchLoop, false, bmmMode);
  belay::apply(config, MatmulShapeParams{0, 0, 0, basicM, basicN, basicK});
  config.doNorm = config.enUnitFlag = false, config.doBasicBlock = true;
  return config;
}

constexpr MatmulConfig GetSpecialBasicConfig(uint32_t basicM, uint32_t basicN, uint32_t basicK,
                                             uint32_t singleCoreM, uint32_t singleCoreN, uint32_t singleCoreK,
                                             uint32_t stepM, uint32_t stepN, bool intrinsicsLimit = false,
                                             bool batchLoop = false,
                                             BatchMode bmmMode = BatchMode::BATCH_LESS_THAN_L1) {
  MatmulConfig config = GetBasicConfig(basicM, basicN, basicK, intrinsicsLimit, batchLoop, bmmMode);
  belay::apply(config, MatmulShapeParams{singleCoreM, singleCoreN, singleCoreK, basicM, basicN, basicK});
  config.doBasicBlock = false, config.doSpecialBasicBlock = true, config.stepM = stepM, config.stepN = stepN;
  config.baseMN = basicM * basicN, config.singleCoreMN = singleCoreM * singleCoreN;
  return config;
}

constexpr MatmulConfig GetIBShareNormConfig(bool intrinsicsLimit = false, bool batchLoop = false,
                                            bool isVecND2NZ = false,
                                            BatchMode bmmMode = BatchMode::BATCH_LESS_THAN_L1,
                                            bool isDoubleCache = false, bool enUnitFlag = true) {
  MatmulConfig config = GetMMConfig<MatmulConfigMode::CONFIG_IBSHARE>(
      MatmulBatchParams{batchLoop, bmmMode}, MatmulFuncParams{intrinsicsLimit, isVecND2NZ, isDoubleCache});
  config.enUnitFlag = enUnitFlag;
  return config;
}

inline constexpr MatmulConfig CFG_NORM = GetNormalConfig();
inline constexpr MatmulConfig CFG_MDL = GetMDLConfig();
inline constexpr MatmulConfig MM_CFG_BB = GetBasicConfig(128, 128, 128);
inline constexpr MatmulConfig CFG_IBSHARE_NORM = GetIBShareNormConfig();
