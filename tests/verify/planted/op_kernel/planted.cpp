#include "kernel_operator.h"
#include "planted_tiling.h"

using namespace AscendC;

template <HardEvent kEvent>
__aicore__ inline void Order() {
  SetFlag<kEvent>(0);
  WaitFlag<kEvent>(0);
}

__aicore__ inline GlobalTensor<float> Floats(GM_ADDR address) {
  GlobalTensor<float> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(address));
  return tensor;
}

extern "C" __global__ __aicore__ void planted(GM_ADDR x1, GM_ADDR x2, GM_ADDR y, GM_ADDR workspace,
                                              GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  REGISTER_TILING_DEFAULT(PlantedTiling);
  GET_TILING_DATA(data, tiling);
  const int64_t bug = data.bug;
  TPipe pipe;
  TBuf<TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, 2 * data.tileLength * sizeof(float));
  const LocalTensor<float> a = buffer.Get<float>();
  const LocalTensor<float> b = a[data.tileLength];

  const bool shares = bug != kEveryCoreWritesAll;
  for (int64_t tile = shares ? GetBlockIdx() : 0; tile < data.tiles; tile += shares ? GetBlockNum() : 1) {
    const int64_t start = tile * data.tileLength;
    uint32_t count = data.length - start < data.tileLength ? data.length - start : data.tileLength;
    if (bug == kTailCopiesWholeTile && tile > 0) count = data.tileLength;
    if (count == 0) break;
    const DataCopyExtParams extent{1, static_cast<uint32_t>(count * sizeof(float)), 0, 0, 0};

    DataCopyPad(a, Floats(x1)[start], extent, {});
    if (!data.secondIsScalar) DataCopyPad(b, Floats(x2)[start], extent, {});
    if (bug != kNoWaitForCopyIn) Order<HardEvent::MTE2_V>();
    if (data.secondIsScalar) Duplicate(b, Floats(x2).GetValue(0), count);
    Add(a, a, b, count);
    if (bug == kInfinityClamped) Mins(a, a, 3e38f, count);
    Order<HardEvent::V_MTE3>();
    if (bug == kFlagNeverSet && tile == 2) WaitFlag<HardEvent::V_MTE3>(1);

    if (bug == kTailInWholeBlocks && count > 8) {
      DataCopy(Floats(y)[start], a, count / 8 * 8);
    } else {
      DataCopyPad(Floats(y)[start], a, extent);
    }
    if (bug == kOverwritesInput) DataCopyPad(Floats(x1)[start], a, extent);
    DataCopyPad(Floats(workspace)[tile * 16], a, DataCopyExtParams{1, sizeof(float), 0, 0, 0});
    if (bug != kNoWaitBeforeReuse) Order<HardEvent::MTE3_MTE2>();
  }
}
