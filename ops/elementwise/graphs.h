// The graphs that the built-in elementwise operators share, for their kernels and their tiling.
#pragma once

#include "atvoss/util/dag.h"

namespace elementwise {

using namespace Ops::Base;

constexpr int kCastExact = 0;
constexpr int kCastToNearest = 1;

template <class T>
constexpr bool kIsFloat16 = belay::is_one_of<T, half, bfloat16_t>;

// Sixteen-bit floats compute as float and round once.
template <class T>
using Working = std::conditional_t<kIsFloat16<T>, float, T>;

template <class As, class Port, class T = typename Port::Type>
using Load = Bind<Vec::Cast<As, T, kCastExact>, Bind<Vec::CopyInBrc<T>, Port>>;

template <class Y, class Result,
          class Rounded = Bind<Vec::Cast<Y, typename Result::Type, kCastToNearest>, Result>>
using Store = DAGSch<Elems<Bind<Vec::CopyOut<Y>, Placeholder::Out0<Y>, Rounded>>>;

// y = x1 op x2
template <template <class> class Operation, class X1, class X2, class Y>
using BinaryGraph = Store<Y, Bind<Operation<Working<Y>>, Load<Working<Y>, Placeholder::In0<X1>>,
                                  Load<Working<Y>, Placeholder::In1<X2>>>>;

}  // namespace elementwise
