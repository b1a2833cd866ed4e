// One graph for each scheduler.
#pragma once

#include "atvoss/util/dag.h"
#include "atvoss/util/placeholder.h"
#include "atvoss/util/vec.h"

using namespace Ops::Base;

// It writes past its buffer if `excess` is large.
struct Square : Vec::ElemwiseBinaryOP<float, float, int32_t> {
  __aicore__ inline Square(LocalTensor<float>& dst, LocalTensor<float>& x, int32_t excess, uint32_t count) {
#ifdef __CCE_AICORE__
    Mul(dst, x, x, count + excess);
#endif
  }
};

template <class T>
using AsFloat = Bind<Vec::Cast<float, T, 0>, Bind<Vec::CopyInBrc<T>, Placeholder::In0<T>>>;

template <class T, class Result>
using GraphOf =
    DAGSch<Elems<Bind<Vec::CopyOut<T>, Placeholder::Out0<T>, Bind<Vec::Cast<T, float, 1>, Result>>>>;

// y = x1 > x2 ? x1 + scale * x2 : -0.5
template <class T>
struct BlendGraph {
  using X2 = Bind<Vec::Cast<float, T, 0>, Bind<Vec::CopyInBrc<T>, Placeholder::In1<T>>>;
  using IsGreater = Bind<Vec::Compare<uint8_t, float, 1>, AsFloat<T>, X2>;
  using Sum = Bind<Vec::Axpy<float>, AsFloat<T>, X2, Placeholder::Var<float, 0>>;
  using Dag = GraphOf<T, Bind<Vec::Select<uint8_t, float, 1>, IsGreater, Sum, MAKE_CONST(float, -0.5)>>;
};

using Squares = Bind<Square, AsFloat<float>, Placeholder::Var<int32_t, 0>>;
using SquaresGraph = GraphOf<float, Squares>;
using MeanSquareGraph =
    GraphOf<float,
            Bind<Vec::Muls<float>, Bind<Vec::ReduceSumOp<float>, Squares>, Placeholder::Var<float, 1>>>;
