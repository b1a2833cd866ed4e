#include "../../elementwise/graphs.h"
#include "atvoss/broadcast/broadcast_sch.h"

namespace elementwise {

template <class T>
constexpr bool kIsComplex = belay::is_complex(belay::element_type_of<T>);

template <class To, class From>
__aicore__ inline To Converted(From value) {
  if constexpr (kIsComplex<From> && kIsComplex<To>) {
    return To(value.real, value.imag);
  } else if constexpr (kIsComplex<From>) {
    return Converted<To>(std::is_same_v<To, bool> && value.real == 0 ? value.imag : value.real);
  } else if constexpr (belay::is_float(belay::element_type_of<From>) && sizeof(From) < sizeof(float)) {
    return Converted<To>(static_cast<float>(value));
  } else {
    return static_cast<To>(value);
  }
}

// A node of the operator's own, for the many pairs of types that the Cast instruction lacks.
template <class To, class From>
struct CastEach : Vec::ElemwiseUnaryOP<To, From> {
  __aicore__ inline CastEach(LocalTensor<To>& y, LocalTensor<From>& x, uint32_t count) {
    for (uint32_t i = 0; i < count; ++i) y.SetValue(i, Converted<To>(x.GetValue(i)));
  }
};

template <class Y, class X>
using CastGraph =
    Store<Y, std::conditional_t<std::is_same_v<Working<X>, Working<Y>>, Load<Working<X>, Placeholder::In0<X>>,
                                Bind<CastEach<Y, X>, Load<X, Placeholder::In0<X>>>>>;

}  // namespace elementwise

__global__ __aicore__ void cast(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  Ops::Base::BroadcastSch<1, elementwise::CastGraph<DTYPE_Y, DTYPE_X>>(tiling).Process(x, y);
}
