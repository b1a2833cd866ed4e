#include "../../elementwise/kernel.h"

template <class T>
using Sum = std::conditional_t<std::is_same_v<T, bool>, Ops::Base::Vec::Or<T>, Ops::Base::Vec::Add<T>>;

__global__ __aicore__ void add(GM_ADDR x1, GM_ADDR x2, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  elementwise::RunBinary<Sum>(x1, x2, y, tiling);
}
