// The operations of an expression graph. Like a user's own, each does its work in its constructor, which
// takes the result, the sources and the count.
#pragma once

#include <limits>

#include "belay/expression/graph.h"
#include "belay/numerics/functions.h"
#include "op_common/atvoss/util/placeholder.h"

namespace belay::dag {

template <class... T>
struct List {};

enum class Role : uint8_t { Compute, Load, Store, Reduce };

template <Role op_role, class Result, class... Sources>
struct Signature {
  static constexpr Role kRole = op_role;
  using ResultType = Result;
  using SourceTypes = List<Sources...>;
};

template <class Result, class... Sources>
using Compute = Signature<Role::Compute, Result, Sources...>;

// One of the toolkit's operations, which the library can also run without its constructor.
template <class Self, GraphStep step, auto code, class Result, class... Sources>
struct Known : Compute<Result, Sources...> {
  using KnownAs = Self;
  static constexpr GraphStep kStep = step;
  static constexpr uint8_t kCode = static_cast<uint8_t>(code);
};

// What a user derives from such an operation is not known.
template <class Operation, class = void>
inline constexpr bool kIsKnown = Operation::kRole == Role::Load || Operation::kRole == Role::Store;
template <class Operation>
inline constexpr bool kIsKnown<Operation, std::void_t<typename Operation::KnownAs>> =
    std::is_same_v<Operation, typename Operation::KnownAs>;

template <Op op, class T>
struct Reduction : Signature<Role::Reduce, T, T> {
  using KnownAs = Reduction;
  static constexpr Op kOp = op;
  static constexpr GraphStep kStep = GraphStep::Reduce;
  static constexpr uint8_t kCode = static_cast<uint8_t>(op);

  // What leaves a result as it is.
  template <class U>
  static U GetPaddingValue() {
    constexpr float kInfinity = __builtin_inff();
    if constexpr (op == Op::Add || op == Op::Mul) {
      return static_cast<U>(op == Op::Mul);
    } else if constexpr (std::is_integral_v<U>) {
      return op == Op::Max ? std::numeric_limits<U>::min() : std::numeric_limits<U>::max();
    } else {
      return static_cast<U>(op == Op::Max ? -kInfinity : kInfinity);
    }
  }

  // What a derived reduction may override.
  template <class Pattern, class Input, class... Arguments>
  void PadValue(const Arguments&...) {}
  void Compute();
};

#ifdef __NPU_ARCH__

// Wherever the toolkit's own operations take a tensor, they take a scalar too.
template <class T>
BELAY_API VectorArgument argument(const T& source) {
  if constexpr (AscendC::is_local_tensor_v<T>) {
    return lanes_of(source);
  } else {
    return immediate(source);
  }
}

#define BELAY_NODE_BODY(...) \
  {                          \
    __VA_ARGS__;             \
  }
#else
#define BELAY_NODE_BODY(...) ;
#endif

}  // namespace belay::dag

namespace Ops::Base::Vec {

// What users' operations derive from.
template <class R, class A>
using ElemwiseUnaryOP = belay::dag::Compute<R, A>;
template <class R, class A, class B>
using ElemwiseBinaryOP = belay::dag::Compute<R, A, B>;
template <class R, class A, class B, class C>
using ElemwiseTernaryOP = belay::dag::Compute<R, A, B, C>;
template <class R, class A, class B, class C, class D>
using ElemwiseQuaternaryOP = belay::dag::Compute<R, A, B, C, D>;
// Guess: no known program shows the names for more sources.
template <class R, class... Sources>
using ElemwiseQuinaryOP = belay::dag::Compute<R, Sources...>;
template <class R, class... Sources>
using Elemwise6OP = belay::dag::Compute<R, Sources...>;
template <class R, class... Sources>
using Elemwise7OP = belay::dag::Compute<R, Sources...>;

template <class T>
using CopyIn = belay::dag::Signature<belay::dag::Role::Load, T, T>;
template <class T>
using CopyInBrc = CopyIn<T>;
template <class T>
using CopyOut = belay::dag::Signature<belay::dag::Role::Store, T, T, T>;

#define BELAY_UNARY_NODE(Name, step, code, ...)                                           \
  template <class T, int variant = 0>                                                     \
  struct Name : belay::dag::Known<Name<T, variant>, belay::GraphStep::step, code, T, T> { \
    template <class A>                                                                    \
    Name(LocalTensor<T>& dst, A& a, uint32_t count) BELAY_NODE_BODY(__VA_ARGS__)          \
  };
#define BELAY_BINARY_NODE(Name, step, code, ...)                                       \
  template <class T>                                                                   \
  struct Name : belay::dag::Known<Name<T>, belay::GraphStep::step, code, T, T, T> {    \
    template <class A, class B>                                                        \
    Name(LocalTensor<T>& dst, A& a, B& b, uint32_t count) BELAY_NODE_BODY(__VA_ARGS__) \
  };
#define BELAY_ARGUMENT(source) belay::dag::argument(source)
#define BELAY_INSTRUCTION(Name, op, ...) \
  belay::elementwise("Vec::" #Name, belay::Op::op, belay::counted(count), belay::lanes_of(dst), __VA_ARGS__)
#define BELAY_UNARY_OP(Name, op) \
  BELAY_UNARY_NODE(Name, Arithmetic, belay::Op::op, BELAY_INSTRUCTION(Name, op, BELAY_ARGUMENT(a)))
#define BELAY_BINARY_OP(Name, op)                    \
  BELAY_BINARY_NODE(Name, Arithmetic, belay::Op::op, \
                    BELAY_INSTRUCTION(Name, op, BELAY_ARGUMENT(a), BELAY_ARGUMENT(b)))
#define BELAY_BINARY_OPS(Name) BELAY_BINARY_OP(Name, Name) BELAY_BINARY_OP(Name##s, Name)
#define BELAY_UNARY_FUNCTION(Name, function) \
  BELAY_UNARY_NODE(Name, Function, belay::Function::function, AscendC::function(dst, a, count))
#define BELAY_BINARY_FUNCTION(Name) \
  BELAY_BINARY_NODE(Name, Function, belay::Function::Name, AscendC::Name(dst, a, b, count))

// clang-format off
BELAY_UNARY_OP(Abs, Abs)
BELAY_UNARY_OP(Exp, Exp)
BELAY_UNARY_OP(Log, Log)
BELAY_UNARY_OP(Not, Not)
BELAY_UNARY_OP(Reciprocal, Reciprocal)
BELAY_UNARY_OP(Relu, Relu)
BELAY_UNARY_OP(Sqrt, Sqrt)
BELAY_UNARY_FUNCTION(AtanPolyApprox, Atan)
BELAY_UNARY_FUNCTION(Cos, Cos)
BELAY_UNARY_FUNCTION(Erf, Erf)
BELAY_UNARY_FUNCTION(Erfc, Erfc)
BELAY_UNARY_FUNCTION(Sin, Sin)
BELAY_UNARY_NODE(Duplicate, Copy, 0,
                 belay::duplicate("Vec::Duplicate", belay::counted(count), belay::lanes_of(dst), BELAY_ARGUMENT(a)))

BELAY_BINARY_OPS(Add)
BELAY_BINARY_OPS(Sub)
BELAY_BINARY_OPS(Mul)
BELAY_BINARY_OPS(Div)
BELAY_BINARY_OPS(Max)
BELAY_BINARY_OPS(Min)
BELAY_BINARY_OPS(And)
BELAY_BINARY_OPS(Or)
BELAY_BINARY_OP(LeakyRelu, LeakyRelu)
BELAY_BINARY_FUNCTION(Fmod)
BELAY_BINARY_FUNCTION(Power)

template <class T> using Copy = Duplicate<T>;
template <class T> using Brc = Duplicate<T>;
// Belay's one algorithm for each is as precise as any.
template <class T> using DivHighPrecision = Div<T>;
template <class T> using FmodHighPrecision = Fmod<T>;
template <class Stored, class T> using Sqrt0ULP = Sqrt<T>;

template <class T> using ReduceSumOp = belay::dag::Reduction<belay::Op::Add, T>;
template <class T> using ReduceProdOp = belay::dag::Reduction<belay::Op::Mul, T>;
template <class T> using ReduceMaxOp = belay::dag::Reduction<belay::Op::Max, T>;
template <class T> using ReduceMinOp = belay::dag::Reduction<belay::Op::Min, T>;
template <class T> using ReduceAnyOp = ReduceMaxOp<T>;
template <class T> using ReduceAllOp = ReduceMinOp<T>;
// clang-format on

// a + b * c
template <class T>
struct FusedMulAdd
    : belay::dag::Known<FusedMulAdd<T>, belay::GraphStep::Arithmetic, belay::Op::MulAdd, T, T, T, T> {
  template <class A, class B, class C>
  FusedMulAdd(LocalTensor<T>& dst, A& a, B& b, C& c, uint32_t count)
      BELAY_NODE_BODY(BELAY_INSTRUCTION(FusedMulAdd, MulAdd, BELAY_ARGUMENT(b), BELAY_ARGUMENT(c),
                                        BELAY_ARGUMENT(a)))
};
template <class T>
using Axpy = FusedMulAdd<T>;

// The modes are the values of RoundMode, CMPMODE and SELMODE.
template <class To, class From, int mode>
struct Cast : belay::dag::Known<Cast<To, From, mode>, belay::GraphStep::Cast, mode, To, From> {
  template <class A>
  Cast(LocalTensor<To>& dst, A& a, uint32_t count)
      BELAY_NODE_BODY(belay::cast("Vec::Cast", mode, belay::counted(count), belay::lanes_of(dst),
                                  BELAY_ARGUMENT(a)))
};

template <class T, int mode>
struct Truncate : Cast<T, T, mode> {
  using KnownAs = Truncate;
  using Cast<T, T, mode>::Cast;
};

// Its result has one bit for each element.
template <class Bits, class T, int mode>
struct Compare : belay::dag::Known<Compare<Bits, T, mode>, belay::GraphStep::Compare, mode, Bits, T, T> {
  template <class A, class B>
  Compare(LocalTensor<Bits>& dst, A& a, B& b, uint32_t count)
      BELAY_NODE_BODY(const belay::Region bits = dst.region();
                      belay::compare("Vec::Compare", belay::Comparison(mode), belay::counted(count), &bits,
                                     BELAY_ARGUMENT(a), BELAY_ARGUMENT(b)))
};

template <class Bits, class T, int mode>
struct Select : belay::dag::Known<Select<Bits, T, mode>, belay::GraphStep::Select, mode, T, Bits, T, T> {
  template <class A, class B>
  Select(LocalTensor<T>& dst, LocalTensor<Bits>& mask, A& a, B& b, uint32_t count)
      BELAY_NODE_BODY(const belay::Region bits = mask.region();
                      belay::select("Vec::Select", belay::SelectMode(mode), belay::counted(count),
                                    belay::lanes_of(dst), &bits, BELAY_ARGUMENT(a), BELAY_ARGUMENT(b)))
};

#undef BELAY_NODE_BODY
#undef BELAY_UNARY_NODE
#undef BELAY_BINARY_NODE
#undef BELAY_ARGUMENT
#undef BELAY_INSTRUCTION
#undef BELAY_UNARY_OP
#undef BELAY_BINARY_OP
#undef BELAY_BINARY_OPS
#undef BELAY_UNARY_FUNCTION
#undef BELAY_BINARY_FUNCTION

}  // namespace Ops::Base::Vec
