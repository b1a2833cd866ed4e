#include "../../elementwise/kernel.h"

template <class T>
using Product = std::conditional_t<std::is_same_v<T, bool>, Ops::Base::Vec::And<T>, Ops::Base::Vec::Mul<T>>;

__global__ __aicore__ void mul(GM_ADDR x1, GM_ADDR x2, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  elementwise::RunBinary<Product>(x1, x2, y, tiling);
}
