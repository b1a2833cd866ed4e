// `dst = src0 + src1` and its kin, which cover the whole of dst.
#pragma once

#include "basic_api/vector_arithmetic.h"
#include "basic_api/vector_logic.h"
#include "basic_api/vector_select.h"

namespace belay {

// An operator's operands, waiting for LocalTensor's assignment to supply the destination.
template <class T, auto operation>
struct TensorExpression {
  template <class U>
  BELAY_API void assign_to(const AscendC::LocalTensor<U>& dst) const {
    if constexpr (std::is_same_v<decltype(operation), AscendC::CMPMODE>) {
      AscendC::Compare(dst, a, b, operation, a.GetSize());
    } else {
      if constexpr (operation == Op::Add) AscendC::Add(dst, a, b, dst.GetSize());
      if constexpr (operation == Op::Sub) AscendC::Sub(dst, a, b, dst.GetSize());
      if constexpr (operation == Op::Mul) AscendC::Mul(dst, a, b, dst.GetSize());
      if constexpr (operation == Op::Div) AscendC::Div(dst, a, b, dst.GetSize());
      const uint32_t lanes = kIsA2 ? dst.GetLength() / sizeof(uint16_t) : dst.GetSize();
      if constexpr (operation == Op::And) AscendC::And(dst, a, b, lanes);
      if constexpr (operation == Op::Or) AscendC::Or(dst, a, b, lanes);
    }
  }

  const AscendC::LocalTensor<T>& a;
  const AscendC::LocalTensor<T>& b;
};

}  // namespace belay

namespace AscendC {

#define BELAY_OPERATOR(symbol, operation)                                                        \
  template <class T>                                                                             \
  [[nodiscard]] belay::TensorExpression<T, operation> operator symbol(const LocalTensor<T>& a,   \
                                                                      const LocalTensor<T>& b) { \
    return {a, b};                                                                               \
  }

BELAY_OPERATOR(+, belay::Op::Add)
BELAY_OPERATOR(-, belay::Op::Sub)
BELAY_OPERATOR(*, belay::Op::Mul)
BELAY_OPERATOR(/, belay::Op::Div)
BELAY_OPERATOR(&, belay::Op::And)
BELAY_OPERATOR(|, belay::Op::Or)
BELAY_OPERATOR(<, CMPMODE::LT)
BELAY_OPERATOR(>, CMPMODE::GT)
BELAY_OPERATOR(==, CMPMODE::EQ)
BELAY_OPERATOR(<=, CMPMODE::LE)
BELAY_OPERATOR(>=, CMPMODE::GE)
BELAY_OPERATOR(!=, CMPMODE::NE)

#undef BELAY_OPERATOR

}  // namespace AscendC
