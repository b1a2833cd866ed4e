#pragma once

// The types of the register API.

#include "basic_api/vector_arithmetic.h"
#include "belay/instructions/reg/layouts.h"
#include "belay/instructions/reg/masks.h"
#include "cce/language.h"

using vector_bool = belay::reg::Mask;
using vector_align = belay::reg::UnalignedCarry;
using vector_address = belay::reg::Offset;

namespace AscendC {

enum class SpecialPurposeReg { AR = 74 };

enum class LogAlgo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class Log2Algo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class Log10Algo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };

namespace Reg {

struct DefaultType {};

struct RegTrait {
  int REG_NUM = 1;
};
inline constexpr RegTrait RegTraitNumOne = {1};
inline constexpr RegTrait RegTraitNumTwo = {2};

template <class Element>
struct TypeGet {
  using T = belay::reg::Register<Element>;
};

template <class T, const RegTrait& regTrait = RegTraitNumOne>
struct RegTensor {
  using ActualT = T;
  using RegType = typename TypeGet<T>::T;
  static constexpr RegTrait trait = regTrait;
  static constexpr int REG_NUM = trait.REG_NUM;

  BELAY_API operator RegType&() { return reg[0]; }

  RegType reg[REG_NUM];
};

using MaskReg = vector_bool;
using AddrReg = vector_address;
using UnalignReg = vector_align;
using UnalignRegForLoad = vector_align;
using UnalignRegForStore = vector_align;

using MaskPattern = belay::reg::Pattern;
enum class MaskMergeMode { UNKNOWN, MERGING, ZEROING };
enum class RegLayout { UNKNOWN = -1, ZERO, ONE, TWO, THREE };
enum class SatMode { UNKNOWN = -1, NO_SAT, SAT };
enum class HighLowPart { LOWEST, HIGHEST };
enum class IndexOrder { INCREASE_ORDER, DECREASE_ORDER };
enum class ReduceType { SUM, MAX, MIN };
enum class PairReduce { SUM };
enum class GatherMaskMode { NO_STORE_REG, STORE_REG };
enum class HistogramsBinType { BIN0, BIN1 };
enum class HistogramsType { FREQUENCY, ACCUMULATE };
enum class MemType { VEC_STORE, VEC_LOAD, SCALAR_STORE, SCALAR_LOAD, VEC_ALL, SCALAR_ALL };
enum class PostLiteral { POST_MODE_NORMAL, POST_MODE_UPDATE };
enum class DataCopyMode { DATA_BLOCK_COPY };
enum class MaskDist { DIST_NORM, DIST_US = 1, DIST_DS = 2, DIST_PACK = 1 };
using LoadDist = belay::reg::LoadLayout;
using StoreDist = belay::reg::StoreLayout;

struct CastTrait {
  RegLayout layoutMode = RegLayout::UNKNOWN;
  SatMode satMode = SatMode::UNKNOWN;
  MaskMergeMode mrgMode = MaskMergeMode::UNKNOWN;
  RoundMode roundMode = RoundMode::UNKNOWN;
};
inline constexpr CastTrait castTrait = {};

struct DivSpecificMode {
  MaskMergeMode mrgMode = MaskMergeMode::ZEROING;
  bool precisionMode = false;
  DivAlgo algo = DivAlgo::INTRINSIC;
};
struct SqrtSpecificMode {
  MaskMergeMode mrgMode = MaskMergeMode::ZEROING;
  bool precisionMode = false;
  SqrtAlgo algo = SqrtAlgo::INTRINSIC;
};
struct ExpSpecificMode {
  MaskMergeMode mrgMode = MaskMergeMode::ZEROING;
  ExpAlgo algo = ExpAlgo::INTRINSIC;
};
struct LnSpecificMode {
  MaskMergeMode mrgMode = MaskMergeMode::ZEROING;
  LnAlgo algo = LnAlgo::INTRINSIC;
};
struct LogSpecificMode {
  MaskMergeMode mrgMode = MaskMergeMode::ZEROING;
  LogAlgo algo = LogAlgo::INTRINSIC;
};
struct Log2SpecificMode {
  MaskMergeMode mrgMode = MaskMergeMode::ZEROING;
  Log2Algo algo = Log2Algo::INTRINSIC;
};
struct Log10SpecificMode {
  MaskMergeMode mrgMode = MaskMergeMode::ZEROING;
  Log10Algo algo = Log10Algo::INTRINSIC;
};

}  // namespace Reg

namespace MicroAPI = Reg;

// The vendor's libraries define these for themselves, and programs use them too.
inline constexpr Reg::CastTrait layoutZMrgZ = {Reg::RegLayout::ZERO, Reg::SatMode::UNKNOWN,
                                               Reg::MaskMergeMode::ZEROING, RoundMode::UNKNOWN};
inline constexpr Reg::CastTrait LayoutZMrgZRndRSatNS = {Reg::RegLayout::ZERO, Reg::SatMode::NO_SAT,
                                                        Reg::MaskMergeMode::ZEROING, RoundMode::CAST_RINT};

}  // namespace AscendC

namespace belay::reg {

using namespace types;
constexpr TypeSet kWideIntegers = kInt16s | kInt32s | kInt64s, kShortIntegers = kInt8s | kInt16s | kInt32s;

// An instruction's mode is a MaskMergeMode, or points to a structure that also names an algorithm.
template <auto mode>
constexpr bool merges() {
  if constexpr (std::is_enum_v<decltype(mode)>) {
    return mode == AscendC::Reg::MaskMergeMode::MERGING;
  } else {
    return merges<mode->mrgMode>();
  }
}

template <auto mode>
constexpr bool flushes() {
  if constexpr (std::is_enum_v<decltype(mode)>) {
    return true;
  } else {
    using Algo = decltype(mode->algo);
    if constexpr (std::is_same_v<Algo, AscendC::SqrtAlgo>) {
      return !mode->precisionMode &&
             (mode->algo == Algo::INTRINSIC || mode->algo == Algo::PRECISION_1ULP_FTZ_TRUE);
    } else if constexpr (std::is_same_v<Algo, AscendC::DivAlgo>) {
      return mode->algo < Algo::PRECISION_0ULP_FTZ_FALSE;
    } else {
      return mode->algo != Algo::PRECISION_1ULP_FTZ_FALSE;
    }
  }
}

}  // namespace belay::reg

// Starts the body of a function whose register type R must hold one of `types`.
#define BELAY_REG_TAKES(Name, R, types) \
  using namespace belay::reg;           \
  static_assert((types).template has<Element<R>>(), "Reg::" #Name " does not take this element type")
