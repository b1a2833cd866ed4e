#include "my_operator_stages.h"

extern "C" __global__ __aicore__ void my_operator(GM_ADDR x1, GM_ADDR x2, GM_ADDR y, GM_ADDR workspace,
                                                  GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  REGISTER_TILING_DEFAULT(MyOperatorTiling);
  GET_TILING_DATA(data, tiling);
  AscendC::TPipe pipe;
  MyOperatorStages<DTYPE_Y> stages(pipe, x1, x2, y, data.alpha);

  // The cores take tiles in turn.
  const int64_t step = AscendC::GetBlockNum() * kTileLength;
  for (int64_t start = AscendC::GetBlockIdx() * kTileLength; start < data.length; start += step) {
    const uint32_t count = data.length - start < kTileLength ? data.length - start : kTileLength;
    for (int input = 0; input < kInputs; ++input) stages.CopyIn(input, start, count);
    stages.Compute(count);
    stages.CopyOut(start, count);
  }
}
