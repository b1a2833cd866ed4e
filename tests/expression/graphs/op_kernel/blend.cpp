#include "atvoss/broadcast/broadcast_sch.h"
#include "graphs.h"

__global__ __aicore__ void blend(GM_ADDR x1, GM_ADDR x2, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  BroadcastSch<1, BlendGraph<DTYPE_Y>::Dag>(tiling).Process(x1, x2, y);
}
