#include "my_operator_stages.h"

// Where in an input the row of y with this number starts.
__aicore__ inline int64_t RowStart(const MyOperatorTiling& data, int input, int64_t row) {
  int64_t start = 0;
  for (int axis = 1; axis < data.rank; ++axis) {
    start += row % data.lengths[axis] * data.strides[input][axis];
    row /= data.lengths[axis];
  }
  return start;
}

extern "C" __global__ __aicore__ void my_operator(GM_ADDR x1, GM_ADDR x2, GM_ADDR y, GM_ADDR workspace,
                                                  GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  REGISTER_TILING_DEFAULT(MyOperatorTiling);
  GET_TILING_DATA(data, tiling);
  AscendC::TPipe pipe;
  MyOperatorStages<DTYPE_Y> stages(pipe, x1, x2, y, data.alpha);

  const int64_t rowLength = data.lengths[0];
  for (int64_t tile = AscendC::GetBlockIdx(); tile < data.tiles; tile += AscendC::GetBlockNum()) {
    const int64_t row = tile / data.tilesPerRow;
    const int64_t column = tile % data.tilesPerRow * kTileLength;
    const uint32_t count = rowLength - column < kTileLength ? rowLength - column : kTileLength;
    for (int input = 0; input < kInputs; ++input) {
      if (data.strides[input][0] == 0) {
        stages.RepeatIn(input, RowStart(data, input, row), count);
      } else {
        stages.CopyIn(input, RowStart(data, input, row) + column, count);
      }
    }
    stages.Compute(count);
    stages.CopyOut(row * rowLength + column, count);
  }
}
