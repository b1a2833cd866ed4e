// Copy: an operation names the two memories, and the tensors' layouts say the rest.
#pragma once

#include "cce/quant_mode.h"
#include "tensor_api/atom/operands.h"

namespace AscendC::Te {

enum class RoundMode : uint8_t { DEFAULT, HYBRID };
enum DualDstMode : uint8_t { DUAL_DST_DISABLE, DUAL_DST_SPLIT_M, DUAL_DST_SPLIT_N };

struct CopyL0C2GMTrait {
  RoundMode roundMode = RoundMode::DEFAULT;
  bool enableRelu = false;
  bool enableChannelSplit = false;
};

struct CopyL0C2UBTrait {
  RoundMode roundMode = RoundMode::DEFAULT;
  bool enableRelu = false;
  bool enableChannelSplit = false;
  DualDstMode dualDstCtl = DUAL_DST_DISABLE;
};

struct FixpipeParams {
  constexpr FixpipeParams(uint8_t unit_flag = 0, bool sub_block = false)
      : unitFlag(unit_flag), subBlockId(sub_block) {}

  uint8_t unitFlag;
  bool subBlockId;
};

template <class T>
struct Img2ColParams {
  uint16_t mExtension = 0, kExtension = 0;
  uint8_t padList[4] = {};
  uint8_t strideW = 1, strideH = 1, filterW = 1, filterH = 1, dilationFilterW = 1, dilationFilterH = 1;
  bool filterSizeW = false, filterSizeH = false, transpose = false, fMatrixCtrl = false;
  T padValue = 0;
};

}  // namespace AscendC::Te

namespace belay {

struct NoSettings {};

template <class From, class To, void (*copy)(const Call&, const Matrices&, const Matrices&)>
struct TensorCopy {
  using Settings = NoSettings;

  template <class Trait, const Trait&, class Dst, class Src>
  BELAY_API static void Copy(const Dst& dst, const Src& src) {
    constexpr ElementType to = tensor_type_of<Dst>, from = tensor_type_of<Src>;
    constexpr bool widens_bias = std::is_same_v<To, AscendC::Te::Location::BIAS> && to == ElementType::F32 &&
                                 (from == ElementType::F16 || from == ElementType::BF16);
    static_assert(to == from || widens_bias,
                  "Copy takes tensors of one type, but for a bias that becomes float");
    const Call call("Copy");
    copy(call, matrices_at<To>(call, dst), matrices_at<From>(call, src));
  }
};

struct LeftFactorCopy : TensorCopy<AscendC::Te::Location::L1, AscendC::Te::Location::L0A, load_factors> {
  using TensorCopy::Copy;

  template <class Trait, const Trait&, class Dst, class Src>
  BELAY_API static void Copy(const Dst& dst, const Src& src,
                             const AscendC::Te::Img2ColParams<typename Dst::valueType>& p) {
    static_assert(tensor_type_of<Dst> == tensor_type_of<Src> && bits_of(tensor_type_of<Src>) >= 8,
                  "Img2Col takes tensors of one type, of 8 bits or more");
    const Call call("Copy");
    set_image_padding(call, raw_bits(p.padValue));
    unfold_feature_map(
        call, matrices_at<AscendC::Te::Location::L0A>(call, dst),
        matrices_at<AscendC::Te::Location::L1>(call, src), image_of(0, 0, p.padList),
        {0, 0, p.mExtension, 0, p.kExtension, p.strideW, p.strideH, p.filterW + 256 * p.filterSizeW,
         p.filterH + 256 * p.filterSizeH, p.dilationFilterW, p.dilationFilterH, p.transpose, p.fMatrixCtrl});
  }
};

template <class To>
struct ScaleCopy {
  using Settings = NoSettings;

  template <class Trait, const Trait&, class Dst, class Src>
  BELAY_API static void Copy(const Dst& dst, const Src& src) {
    static_assert(tensor_type_of<Dst> == ElementType::F8E8M0 && tensor_type_of<Src> == ElementType::F8E8M0,
                  "scales are of type fp8_e8m0_t");
    const Call call("Copy");
    load_factor_scales(call, matrices_at<To>(call, dst), reinterpret_cast<uint64_t>(dst.Data().Get()),
                       matrices_at<AscendC::Te::Location::L1>(call, src));
  }
};

// The mode of Fixpipe that does this, or one whose `from` is Bool.
constexpr Quantization quantization_between(ElementType from, ElementType to, Quantization::Scale scale,
                                            bool is_hybrid) {
  if (from == to && scale == Quantization::Scale::None) return quantization_of(NoQuant);
  for (uint32_t number = 0; number <= QS322BF16_PRE; ++number) {
    const Quantization mode = quantization_of(QuantMode_t{number});
    if (mode.from == from && mode.to == (to == ElementType::U8 ? ElementType::I8 : to) &&
        mode.scale == scale && (mode.rounding == Rounding::Hybrid) == is_hybrid)
      return mode;
  }
  return {"", ElementType::Bool, to, scale};
}

template <class To, class TraitType>
struct SumsCopy {
  using Settings = TraitType;
  using Params = AscendC::Te::FixpipeParams;

  template <class Trait, const Trait& trait, class Dst, class Src>
  BELAY_API static void Copy(const Dst& dst, const Src& src, const Params& params = {}) {
    drain<Trait, trait, Quantization::Scale::None>("Copy", dst, src, nullptr, 0, params);
  }
  template <class Trait, const Trait& trait, class Dst, class Src>
  BELAY_API static void Copy(const Dst& dst, const Src& src, uint64_t quant, const Params& params = {}) {
    drain<Trait, trait, Quantization::Scale::Shared>("Copy", dst, src, nullptr, quant, params);
  }
  template <class Trait, const Trait& trait, class Dst, class Src, class Attribute>
  BELAY_API static void Copy(const Dst& dst, const Src& src, const AscendC::Te::BaseTensor<Attribute>& quant,
                             const Params& params = {}) {
    static_assert(tensor_type_of<AscendC::Te::BaseTensor<Attribute>> == ElementType::U64,
                  "Copy takes its scales as uint64_t");
    const Call call("Copy");
    const Matrices scales = matrices_at<AscendC::Te::Location::L1>(call, quant);
    drain<Trait, trait, Quantization::Scale::PerColumn>(call, dst, src, &scales, 0, params);
  }

 private:
  template <class Trait, const Trait& trait, Quantization::Scale scale, class Dst, class Src>
  BELAY_API static void drain(const Call& call, const Dst& dst, const Src& src, const Matrices* scales,
                              uint64_t shared_scale, const Params& params) {
    constexpr Quantization quantization = quantization_between(
        tensor_type_of<Src>, tensor_type_of<Dst>, scale, trait.roundMode == AscendC::Te::RoundMode::HYBRID);
    static_assert(quantization.from != ElementType::Bool,
                  "Copy cannot turn sums of this type into dst's, with this quant and roundMode");
    Drain how{};
    how.layout = trait.enableChannelSplit ? Drain::Layout::SplitStrips : Drain::Layout::Strips;
    how.quantization = quantization;
    how.scale = shared_scale;
    how.relu = trait.enableRelu;
    how.unit_flag = UnitFlag{params.unitFlag};
    if constexpr (std::is_same_v<To, AscendC::Te::Location::UB>)
      how.target = static_cast<Drain::Target>(trait.dualDstCtl ? trait.dualDstCtl + 1 : params.subBlockId);
    drain_matrices(call, matrices_at<To>(call, dst), matrices_at<AscendC::Te::Location::L0C>(call, src),
                   scales, how);
  }
};

}  // namespace belay

namespace AscendC::Te {

#define BELAY_COPY_OPERATION(Name, ...) \
  struct Name : belay::__VA_ARGS__ {};  \
  struct Name##TraitDefault : belay::DefaultTrait<Name::Settings> {};
BELAY_COPY_OPERATION(CopyGM2L1, TensorCopy<Location::GM, Location::L1, belay::copy_matrices>)
BELAY_COPY_OPERATION(CopyGM2UB, TensorCopy<Location::GM, Location::UB, belay::copy_matrices>)
BELAY_COPY_OPERATION(CopyUB2GM, TensorCopy<Location::UB, Location::GM, belay::copy_matrices>)
BELAY_COPY_OPERATION(CopyUB2L1, TensorCopy<Location::UB, Location::L1, belay::copy_matrices>)
BELAY_COPY_OPERATION(CopyUB2UB, TensorCopy<Location::UB, Location::UB, belay::copy_matrices>)
BELAY_COPY_OPERATION(CopyL12UB, TensorCopy<Location::L1, Location::UB, belay::copy_matrices>)
BELAY_COPY_OPERATION(CopyL12BT, TensorCopy<Location::L1, Location::BIAS, belay::load_table_rows>)
BELAY_COPY_OPERATION(CopyL12FB, TensorCopy<Location::L1, Location::FIXBUF, belay::load_table_rows>)
BELAY_COPY_OPERATION(CopyL12L0A, LeftFactorCopy)
BELAY_COPY_OPERATION(CopyL12L0B, TensorCopy<Location::L1, Location::L0B, belay::load_factors>)
BELAY_COPY_OPERATION(CopyL12L0ScaleA, ScaleCopy<Location::L0ScaleA>)
BELAY_COPY_OPERATION(CopyL12L0ScaleB, ScaleCopy<Location::L0ScaleB>)
BELAY_COPY_OPERATION(CopyL0C2GM, SumsCopy<Location::GM, CopyL0C2GMTrait>)
BELAY_COPY_OPERATION(CopyL0C2L1, SumsCopy<Location::L1, CopyL0C2GMTrait>)
BELAY_COPY_OPERATION(CopyL0C2UB, SumsCopy<Location::UB, CopyL0C2UBTrait>)
#undef BELAY_COPY_OPERATION

// Programs specialise it to give an operation of their own its default trait.
template <class Operation, class... Trait>
struct CopyTraits : CopyTraits<Operation, belay::DefaultTrait<typename Operation::Settings>> {};
template <class Operation, class Trait, class... Rest>
struct CopyTraits<Operation, Trait, Rest...> {
  template <class... Arguments>
  BELAY_API static void call(const Arguments&... arguments) {
    Operation::template Copy<typename Trait::TraitType, Trait::value>(arguments...);
  }
};

template <class Traits>
struct CopyAtom : belay::Atom<CopyAtom, Traits> {};

template <class Operation, class... Trait>
constexpr CopyAtom<CopyTraits<Operation, Trait...>> MakeCopy(const Operation&, const Trait&...) {
  return {};
}

template <class Traits, class... Operands>
BELAY_API void Copy(const CopyAtom<Traits>& atom, const Operands&... operands) {
  atom.Call(operands...);
}

}  // namespace AscendC::Te
