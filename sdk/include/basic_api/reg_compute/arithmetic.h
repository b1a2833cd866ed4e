#pragma once

// Arithmetic, logic and comparison on registers: a line for each instruction, under the form that it takes.

#include "basic_api/reg_compute/types.h"

#define BELAY_REG_UNARY(Name, op, types)                                                    \
  template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class U>    \
  BELAY_API void Name(U& dstReg, U& srcReg, MaskReg& mask) {                                \
    BELAY_REG_TAKES(Name, U, types);                                                        \
    assign<merges<mode>()>(dstReg, compute<belay::Op::op, Element<U>>(bits(srcReg)), mask); \
  }

#define BELAY_REG_BINARY(Name, op, types)                                                                   \
  template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class U>                    \
  BELAY_API void Name(U& dstReg, U& srcReg0, U& srcReg1, MaskReg& mask) {                                   \
    BELAY_REG_TAKES(Name, U, types);                                                                        \
    assign<merges<mode>()>(dstReg, compute<belay::Op::op, Element<U>>(bits(srcReg0), bits(srcReg1)), mask); \
  }

#define BELAY_REG_WITH_SCALAR(Name, op, types)                                                              \
  template <class T = DefaultType, class U, MaskMergeMode mode = MaskMergeMode::ZEROING, class S>           \
  BELAY_API void Name(S& dstReg, S& srcReg, U scalarValue, MaskReg& mask) {                                 \
    BELAY_REG_TAKES(Name, S, types);                                                                        \
    assign<merges<mode>()>(dstReg, compute<belay::Op::op, Element<S>>(bits(srcReg), splat<S>(scalarValue)), \
                           mask);                                                                           \
  }

#define BELAY_REG_SHIFT(Name)                                                                          \
  template <class T = DefaultType, class U = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, \
            class S, class V>                                                                          \
  BELAY_API void Name(S& dstReg, S& srcReg0, V& srcReg1, MaskReg& mask) {                              \
    BELAY_REG_TAKES(Name, S, kIntegers);                                                               \
    assign<merges<mode>()>(dstReg, compute<belay::Op::Name, Element<S>>(bits(srcReg0), bits(srcReg1)), \
                           mask);                                                                      \
  }

// a * b + c, where each is one of the three registers.
#define BELAY_REG_FUSED(Name, a, b, c, types)                                                                \
  template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class U>                     \
  BELAY_API void Name(U& dstReg, U& srcReg0, U& srcReg1, MaskReg& mask) {                                    \
    BELAY_REG_TAKES(Name, U, types);                                                                         \
    assign<merges<mode>()>(dstReg, compute<belay::Op::MulAdd, Element<U>>(bits(a), bits(b), bits(c)), mask); \
  }

// The mode of these says whether subnormals are kept.
#define BELAY_REG_FUNCTION(Name, op)                                                               \
  template <class T = DefaultType, auto mode = MaskMergeMode::ZEROING, class U>                    \
  BELAY_API void Name(U& dstReg, U& srcReg, MaskReg& mask) {                                       \
    BELAY_REG_TAKES(Name, U, kFloats);                                                             \
    assign<merges<mode>()>(                                                                        \
        dstReg, compute_flushing<belay::Op::op, Element<U>, flushes<mode>()>(bits(srcReg)), mask); \
  }

#define BELAY_REG_LOGARITHM(Name, log_of_e)                                                                \
  template <class T = DefaultType, auto mode = MaskMergeMode::ZEROING, class U>                            \
  BELAY_API void Name(U& dstReg, U& srcReg, MaskReg& mask) {                                               \
    BELAY_REG_TAKES(Name, U, kFloats);                                                                     \
    assign<merges<mode>()>(dstReg, scaled_log<Element<U>, flushes<mode>()>(bits(srcReg), log_of_e), mask); \
  }

#define BELAY_REG_WITH_CARRY(Name, NameC, operand, no_carry)                                         \
  template <class T = DefaultType, class U>                                                          \
  BELAY_API void NameC(MaskReg& carry, U& dstReg, U& srcReg0, U& srcReg1, MaskReg& carrySrc,         \
                       MaskReg& mask) {                                                              \
    BELAY_REG_TAKES(NameC, U, kInt32s);                                                              \
    add_with_carry(carry, dstReg, bits(srcReg0), operand bits(srcReg1), active<64>(carrySrc), mask); \
  }                                                                                                  \
  template <class T = DefaultType, class U>                                                          \
  BELAY_API void Name(MaskReg& carry, U& dstReg, U& srcReg0, U& srcReg1, MaskReg& mask) {            \
    MaskReg none = belay::reg::patterned_mask<64>(MaskPattern::no_carry);                            \
    NameC(carry, dstReg, srcReg0, srcReg1, none, mask);                                              \
  }

#define BELAY_REG_COMPARE_SCALAR(Name)                                                                    \
  template <class T = DefaultType, CMPMODE mode = CMPMODE::EQ, class U, class S>                          \
  BELAY_API void Name(MaskReg& dst, U& srcReg, S scalarValue, MaskReg& mask) {                            \
    BELAY_REG_TAKES(Name, U, kReal);                                                                      \
    const auto holds = compare<belay::Comparison(mode), Element<U>>(bits(srcReg), splat<U>(scalarValue)); \
    dst = mask_of(holds & active<kLanes<U>>(mask));                                                       \
  }

#define BELAY_REG_MOVE(Name)                                                                \
  template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::MERGING, class U>    \
  BELAY_API void Name(U& dstReg, U& srcReg, MaskReg mask) {                                 \
    belay::reg::assign<belay::reg::merges<mode>()>(dstReg, belay::reg::bits(srcReg), mask); \
  }                                                                                         \
  template <class T = DefaultType, class U>                                                 \
  BELAY_API void Name(U& dstReg, U& srcReg) {                                               \
    dstReg = srcReg;                                                                        \
  }

namespace AscendC::Reg {

BELAY_REG_UNARY(Abs, Abs, kSigned | kFloats)
BELAY_REG_UNARY(Neg, Neg, kSigned | kFloats)
BELAY_REG_UNARY(Relu, Relu, (of<int32_t, int64_t>) | kFloats)
BELAY_REG_UNARY(Not, Not, kIntegers | kFloats)

BELAY_REG_BINARY(Add, Add, kReal | kComplex)
BELAY_REG_BINARY(Sub, Sub, kReal | kComplex)
BELAY_REG_BINARY(Mul, Mul, kWideIntegers | kFloats | kBFloat | kComplex)
BELAY_REG_BINARY(Max, Max, kReal)
BELAY_REG_BINARY(Min, Min, kReal)
BELAY_REG_BINARY(And, And, kReal | of<bool>)
BELAY_REG_BINARY(Or, Or, kReal | of<bool>)
BELAY_REG_BINARY(Xor, Xor, kReal | of<bool>)
BELAY_REG_BINARY(Prelu, LeakyRelu, kFloats)
BELAY_REG_BINARY(AbsSub, AbsSub, kFloats | of<int64_t>)
BELAY_REG_BINARY(FusedAbsSub, AbsSub, kFloats | of<int64_t>)

BELAY_REG_WITH_SCALAR(Adds, Add, kReal | kComplex)
BELAY_REG_WITH_SCALAR(Muls, Mul, kWideIntegers | kFloats | kComplex)
BELAY_REG_WITH_SCALAR(Maxs, Max, kReal)
BELAY_REG_WITH_SCALAR(Mins, Min, kReal)
BELAY_REG_WITH_SCALAR(LeakyRelu, LeakyRelu, kFloats)
BELAY_REG_WITH_SCALAR(ShiftLefts, ShiftLeft, kIntegers)
BELAY_REG_WITH_SCALAR(ShiftRights, ShiftRight, kIntegers)

BELAY_REG_SHIFT(ShiftLeft)
BELAY_REG_SHIFT(ShiftRight)

BELAY_REG_FUSED(MulAddDst, srcReg0, srcReg1, dstReg, kWideIntegers | kFloats | kBFloat)
BELAY_REG_FUSED(Mula, srcReg0, srcReg1, dstReg, kWideIntegers | kFloats | kBFloat)
BELAY_REG_FUSED(MulDstAdd, dstReg, srcReg0, srcReg1, kFloats | kBFloat)
BELAY_REG_FUSED(FusedMulDstAdd, dstReg, srcReg0, srcReg1, kFloats | kBFloat)

BELAY_REG_FUNCTION(Exp, Exp)
BELAY_REG_FUNCTION(Sqrt, Sqrt)
BELAY_REG_FUNCTION(Ln, Log)
BELAY_REG_FUNCTION(Log, Log)
BELAY_REG_LOGARITHM(Log2, 1.4426950408889634)
BELAY_REG_LOGARITHM(Log10, 0.4342944819032518)

BELAY_REG_WITH_CARRY(Add, AddC, +, ALLF)
BELAY_REG_WITH_CARRY(Sub, SubC, ~, ALL)

BELAY_REG_COMPARE_SCALAR(Compares)
BELAY_REG_COMPARE_SCALAR(CompareScalar)

BELAY_REG_MOVE(Move)
BELAY_REG_MOVE(Copy)

template <class T = DefaultType, auto mode = MaskMergeMode::ZEROING, class U>
BELAY_API void Div(U& dstReg, U& srcReg0, U& srcReg1, MaskReg& mask) {
  BELAY_REG_TAKES(Div, U, kWideIntegers | kFloats | kComplex);
  const auto quotient =
      compute_flushing<belay::Op::Div, Element<U>, flushes<mode>()>(bits(srcReg0), bits(srcReg1));
  assign<merges<mode>()>(dstReg, quotient, mask);
}

// The modulus of complex numbers, packed into the first lanes.
template <class T = DefaultType, class U = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class S,
          class V, class = std::enable_if_t<belay::reg::kIsComplex<typename V::ActualT>>>
BELAY_API void Abs(S& dstReg, V& srcReg, MaskReg& mask) {
  BELAY_REG_TAKES(Abs, S, kFloats);
  const belay::Loop modulus = arithmetic_loop(belay::Op::Abs, belay::element_type_of<Element<V>>);
  const Bits<V> in = active<kLanes<V>>(mask) ? bits(srcReg) : Bits<V>{};
  set_bits(dstReg, resized<kLanes<S>>(run_loop<Vec<Lane<S>, kLanes<V>>>(modulus, kLanes<V>, in)));
}

template <class T = DefaultType, class U, MaskMergeMode mode = MaskMergeMode::ZEROING, class S>
BELAY_API void Axpy(S& dstReg, S& srcReg, const U scalarValue, MaskReg& mask) {
  BELAY_REG_TAKES(Axpy, S, kFloats | kInt64s);
  const auto sum = compute<belay::Op::MulAdd, Element<S>>(bits(srcReg), splat<S>(scalarValue), bits(dstReg));
  assign<merges<mode>()>(dstReg, sum, mask);
}

template <class T = DefaultType, class U>
BELAY_API void Mull(U& dstReg0, U& dstReg1, U& srcReg0, U& srcReg1, MaskReg& mask) {
  BELAY_REG_TAKES(Mull, U, kInt32s);
  const auto product = cast_to<uint64_t>(numbers<Element<U>>(bits(srcReg0))) *
                       cast_to<uint64_t>(numbers<Element<U>>(bits(srcReg1)));
  assign<false>(dstReg0, cast_to<uint32_t>(product), mask);
  assign<false>(dstReg1, cast_to<uint32_t>(product >> 32), mask);
}

template <class T = DefaultType, CMPMODE mode = CMPMODE::EQ, class U>
BELAY_API void Compare(MaskReg& dst, U& srcReg0, U& srcReg1, MaskReg& mask) {
  BELAY_REG_TAKES(Compare, U, kReal);
  const auto holds = compare<belay::Comparison(mode), Element<U>>(bits(srcReg0), bits(srcReg1));
  dst = mask_of(holds & active<kLanes<U>>(mask));
}

template <class T = DefaultType, class U>
BELAY_API void Select(U& dstReg, U& srcReg0, U& srcReg1, MaskReg& mask) {
  using namespace belay::reg;
  set_bits(dstReg, active<kLanes<U>>(mask) ? bits(srcReg0) : bits(srcReg1));
}

template <class T = DefaultType, class U, class S>
BELAY_API void Duplicate(S& dstReg, U scalarValue) {
  belay::reg::set_bits(dstReg, belay::reg::splat<S>(scalarValue));
}

template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class U, class S,
          class = std::enable_if_t<!std::is_same_v<U, S>>>
BELAY_API void Duplicate(S& dstReg, U scalarValue, MaskReg& mask) {
  using namespace belay::reg;
  assign<merges<mode>()>(dstReg, splat<S>(scalarValue), mask);
}

template <class T = DefaultType, HighLowPart pos = HighLowPart::LOWEST,
          MaskMergeMode mode = MaskMergeMode::ZEROING, class S>
BELAY_API void Duplicate(S& dstReg, S& srcReg, MaskReg& mask) {
  using namespace belay::reg;
  assign<merges<mode>()>(dstReg, Bits<S>(bits(srcReg)[pos == HighLowPart::LOWEST ? 0 : kLanes<S> - 1]), mask);
}

template <class T = DefaultType, IndexOrder order = IndexOrder::INCREASE_ORDER, class U, class S>
BELAY_API void Arange(S& dstReg, U scalarValue) {
  BELAY_REG_TAKES(Arange, S, kSigned | kFloats);
  set_bits(dstReg, counting<S, order == IndexOrder::DECREASE_ORDER>(scalarValue));
}

}  // namespace AscendC::Reg
