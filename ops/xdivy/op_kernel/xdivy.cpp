#include "kernel_operator.h"
#include "op_kernel/load_store_utils.h"
#include "xdivy_tiling.h"

namespace Xdivy {

using namespace AscendC;

constexpr uint32_t kLanes = GetVecLen() / sizeof(float);

// Everything between the loads and the store stays in registers. Narrow types divide in fp32 and round once.
template <class T>
__simd_vf__ inline void Divide(__ubuf__ T* y, __ubuf__ T* x1, __ubuf__ T* x2, uint32_t count,
                               uint16_t steps) {
  Reg::RegTensor<float> dividend, divisor, quotient, zero;
  Reg::MaskReg isZero;
  Reg::Duplicate(zero, 0.0f);
  for (uint16_t step = 0; step < steps; ++step) {
    Reg::MaskReg mask = Reg::UpdateMask<float>(count);
    ops::LoadOneTensorForDtypeT(x1, dividend, mask, step * kLanes);
    ops::LoadOneTensorForDtypeT(x2, divisor, mask, step * kLanes);
    Reg::Div(quotient, dividend, divisor, mask);
    Reg::Compare<float, CMPMODE::EQ>(isZero, dividend, zero, mask);
    Reg::Select(quotient, zero, quotient, isZero);
    ops::StoreOneTensorForDtypeT(y, quotient, mask, step * kLanes);
  }
}

template <class T, int kRank>
class Kernel {
 public:
  __aicore__ inline Kernel(const Tiling<kRank>& tiling, GM_ADDR x1, GM_ADDR x2, GM_ADDR y) : tiling_(tiling) {
    inputs_[0].SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x1));
    inputs_[1].SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x2));
    output_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(y));
    for (auto& queue : inQueues_) pipe_.InitBuffer(queue, kBuffersPerQueue, tiling.bufferBytes);
    pipe_.InitBuffer(outQueue_, kBuffersPerQueue, tiling.bufferBytes);
  }

  __aicore__ inline void Process() {
    const int64_t end = tiling_.tiles * (GetBlockIdx() + 1) / GetBlockNum();
    for (int64_t index = tiling_.tiles * GetBlockIdx() / GetBlockNum(); index < end; ++index) {
      const Tile tile = Locate(index);
      for (int i = 0; i < kInputs; ++i) CopyIn(i, tile);
      Compute(tile.count);
      CopyOut(tile);
    }
  }

 private:
  static constexpr int kLoops = kRank < kCopyAxes ? kRank : kCopyAxes;

  struct Tile {
    int64_t inputStarts[kInputs];
    int64_t outputStart;
    uint32_t lengths[kLoops];
    uint32_t count;
  };

  __aicore__ inline Tile Locate(int64_t index) const {
    Tile tile{};
    tile.count = 1;
    int64_t outputStride = 1;
    for (int axis = 0; axis < kRank; ++axis) {
      const int64_t length = tiling_.lengths[axis];
      const int64_t step = axis < tiling_.splitAxis    ? length
                           : axis == tiling_.splitAxis ? tiling_.splitLength
                                                       : 1;
      const int64_t steps = (length + step - 1) / step;
      const int64_t start = index % steps * step;
      index /= steps;
      for (int i = 0; i < kInputs; ++i) tile.inputStarts[i] += start * tiling_.strides[i][axis];
      tile.outputStart += start * outputStride;
      outputStride *= length;
      if (axis >= kLoops) continue;
      tile.lengths[axis] = length - start < step ? length - start : step;
      tile.count *= tile.lengths[axis];
    }
    return tile;
  }

  // A stride of zero makes the copy repeat elements, so the tile arrives already broadcast.
  __aicore__ inline void CopyIn(int input, const Tile& tile) {
    NdDmaParams<T, kLoops> copy{};
    uint32_t stride = 1;
    for (int axis = 0; axis < kLoops; ++axis) {
      copy.loopInfo.loopSize[axis] = tile.lengths[axis];
      copy.loopInfo.loopSrcStride[axis] = tiling_.strides[input][axis];
      copy.loopInfo.loopDstStride[axis] = stride;
      stride *= tile.lengths[axis];
    }
    const LocalTensor<T> local = inQueues_[input].template AllocTensor<T>();
    DataCopy<T, kLoops>(local, inputs_[input][tile.inputStarts[input]], copy);
    inQueues_[input].EnQue(local);
  }

  __aicore__ inline void Compute(uint32_t count) {
    LocalTensor<T> x1 = inQueues_[0].template DeQue<T>();
    LocalTensor<T> x2 = inQueues_[1].template DeQue<T>();
    const LocalTensor<T> y = outQueue_.template AllocTensor<T>();
    asc_vf_call<Divide<T>>((__ubuf__ T*)y.GetPhyAddr(), (__ubuf__ T*)x1.GetPhyAddr(),
                           (__ubuf__ T*)x2.GetPhyAddr(), count,
                           static_cast<uint16_t>((count + kLanes - 1) / kLanes));
    outQueue_.EnQue(y);
    inQueues_[0].FreeTensor(x1);
    inQueues_[1].FreeTensor(x2);
  }

  __aicore__ inline void CopyOut(const Tile& tile) {
    LocalTensor<T> y = outQueue_.template DeQue<T>();
    DataCopyPad(output_[tile.outputStart], y,
                DataCopyExtParams{1, static_cast<uint32_t>(tile.count * sizeof(T)), 0, 0, 0});
    outQueue_.FreeTensor(y);
  }

  const Tiling<kRank>& tiling_;
  TPipe pipe_;
  TQue<TPosition::VECIN, 1> inQueues_[kInputs];
  TQue<TPosition::VECOUT, 1> outQueue_;
  GlobalTensor<T> inputs_[kInputs];
  GlobalTensor<T> output_;
};

}  // namespace Xdivy

template <int kRank>
__global__ __aicore__ void xdivy(GM_ADDR x1, GM_ADDR x2, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  REGISTER_NONE_TILING;
  GET_TILING_DATA_WITH_STRUCT(Xdivy::Tiling<kRank>, data, tiling);
  Xdivy::Kernel<DTYPE_Y, kRank>(data, x1, x2, y).Process();
}
