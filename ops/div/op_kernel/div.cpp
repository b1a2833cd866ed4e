#include "../../elementwise/kernel.h"

__global__ __aicore__ void div(GM_ADDR x1, GM_ADDR x2, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  elementwise::RunBinary<Ops::Base::Vec::Div>(x1, x2, y, tiling);
}
