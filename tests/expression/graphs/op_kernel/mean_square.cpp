#include "atvoss/reduce/reduce_sch.h"
#include "graphs.h"
#include "mean_square_key.h"

template <REDUCE_TPL_PARAM>
__global__ __aicore__ void mean_square(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  GET_TILING_DATA_WITH_STRUCT(ReduceOpTilingData, data, tiling);
  TPipe pipe;
  ReduceOpTmpl::ReduceSch<REDUCE_TPL_VALUE, MeanSquareGraph> scheduler(&data);
  scheduler.template SetVar<float, 1>(data.meanVar);
  scheduler.Init(&pipe, x, y, workspace);
  scheduler.Process(NumericLimits<float>::QuietNaN());
}
