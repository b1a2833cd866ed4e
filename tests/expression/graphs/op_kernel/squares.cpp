#include "atvoss/elewise/elewise_sch_with_scalar.h"
#include "graphs.h"

__global__ __aicore__ void squares(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  GET_TILING_DATA_PTR_WITH_STRUCT(EleBaseTilingData32B, data, tiling);
  ElementwiseSchWithScalar<EleBaseTilingData32B, 0, SquaresGraph> scheduler(data);
  scheduler.Init(x, y);
  scheduler.Process();
}
