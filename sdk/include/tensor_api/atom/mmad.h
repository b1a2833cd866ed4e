// The cube's product, on tensors that carry their layouts.
#pragma once

#include "basic_api/mmad.h"
#include "tensor_api/atom/operands.h"

namespace AscendC::Te {

enum class MmadType : uint8_t { NORMAL, MX };

struct MmadTrait {
  constexpr MmadTrait(int32_t offset = 0, bool pads_k = false, bool from_bias = false, bool no_gemv = true,
                      MmadType type = MmadType::NORMAL)
      : fmOffset(offset),
        kDirectionAlign(pads_k),
        cmatrixSource(from_bias),
        disableGemv(no_gemv),
        mmadType(type) {}

  int32_t fmOffset;
  bool kDirectionAlign, cmatrixSource, disableGemv;
  MmadType mmadType;
};
struct MmadTraitDefault : belay::DefaultTrait<MmadTrait> {};

struct MmadParams {
  constexpr MmadParams() {}
  constexpr MmadParams(uint16_t m, uint16_t n, uint16_t k, uint8_t unit_flag, bool from_zero)
      : m(m), n(n), k(k), unitFlag(unit_flag), cmatrixInitVal(from_zero) {}

  uint16_t m = 0, n = 0, k = 0;
  uint8_t unitFlag = 0;
  bool cmatrixInitVal = false;
};

struct MmadOperation {
  template <class Trait, const Trait& trait, class Dst, class A, class B>
  BELAY_API static void Mmad(const Dst& dst, const A& fm, const B& filter, const MmadParams& params) {
    const Start start = params.cmatrixInitVal ? Start::Zero : trait.cmatrixSource ? Start::Bias : Start::Sums;
    multiply<Trait, trait>("Mmad", dst, fm, filter, nullptr, start, params);
  }

  template <class Trait, const Trait& trait, class Dst, class A, class B, class Bias>
  BELAY_API static void Mmad(const Dst& dst, const A& fm, const B& filter, const Bias& bias,
                             const MmadParams& params) {
    static_assert(belay::tensor_type_of<Bias> == belay::tensor_type_of<Dst>,
                  "bias must have the type of dst");
    const belay::Call call("Mmad");
    const belay::Region table = belay::region_at<Location::BIAS>(call, bias);
    multiply<Trait, trait>(call, dst, fm, filter, &table, Start::Bias, params);
  }

 private:
  using Start = belay::Multiplication::Start;
  using Kind = belay::Multiplication::Kind;

  template <class Trait, const Trait& trait, class Dst, class A, class B>
  BELAY_API static void multiply(const belay::Call& call, const Dst& dst, const A& fm, const B& filter,
                                 const belay::Region* bias, Start start, const MmadParams& params) {
    constexpr belay::ElementType left = belay::tensor_type_of<A>, right = belay::tensor_type_of<B>;
    constexpr Kind kind = trait.mmadType == MmadType::MX ? Kind::BlockScaled : Kind::Plain;
    static_assert(
        kind == Kind::Plain ? belay::are_cube_factors(left, right) : belay::are_scaled_factors(left, right),
        "the cube does not multiply these two types with this mmadType");
    static_assert(belay::tensor_type_of<Dst> == belay::sum_type(left),
                  "dst does not have the type of the sums");
    belay::multiply_fractals(call, belay::region_at<Location::L0C>(call, dst),
                             {belay::region_at<Location::L0A>(call, fm), left},
                             {belay::region_at<Location::L0B>(call, filter), right}, bias,
                             {params.m, params.n, params.k, start, kind, belay::UnitFlag{params.unitFlag},
                              false, !trait.disableGemv});
  }
};

template <class Operation, class... Trait>
struct MmadTraits : MmadTraits<Operation, MmadTraitDefault> {};
template <class Operation, class Trait, class... Rest>
struct MmadTraits<Operation, Trait, Rest...> {
  template <class... Arguments>
  BELAY_API static void call(const Arguments&... arguments) {
    Operation::template Mmad<typename Trait::TraitType, Trait::value>(arguments...);
  }
};

template <class Traits>
struct MmadAtom : belay::Atom<MmadAtom, Traits> {};

template <class Operation, class... Trait>
constexpr MmadAtom<MmadTraits<Operation, Trait...>> MakeMmad(const Operation&, const Trait&...) {
  return {};
}

template <class Traits, class... Operands>
BELAY_API void Mmad(const MmadAtom<Traits>& atom, const Operands&... operands) {
  atom.Call(operands...);
}

}  // namespace AscendC::Te
