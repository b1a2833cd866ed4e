// The stages that one tile goes through. Each queue has two buffers, so copies overlap the arithmetic.
#pragma once

#include "kernel_operator.h"
#include "my_operator_tiling.h"

template <class T>
class MyOperatorStages {
 public:
  __aicore__ inline MyOperatorStages(AscendC::TPipe& pipe, GM_ADDR x1, GM_ADDR x2, GM_ADDR y, float alpha)
      : alpha_(alpha) {
    inputs_[0].SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x1));
    inputs_[1].SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x2));
    output_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(y));
    for (auto& queue : inQueues_) pipe.InitBuffer(queue, 2, kTileLength * sizeof(T));
    pipe.InitBuffer(outQueue_, 2, kTileLength * sizeof(T));
    if constexpr (!kIsFloat) pipe.InitBuffer(floats_, kInputs * kTileLength * sizeof(float));
  }

  // Unlike DataCopy, DataCopyPad takes a length that is not whole blocks of 32 bytes.
  __aicore__ inline void CopyIn(int input, int64_t start, uint32_t count) {
    const AscendC::LocalTensor<T> local = inQueues_[input].template AllocTensor<T>();
    AscendC::DataCopyPad(local, inputs_[input][start], Extent(count), AscendC::DataCopyPadExtParams<T>{});
    inQueues_[input].EnQue(local);
  }

  // In place of CopyIn, for a tile that is one element over and over.
  __aicore__ inline void RepeatIn(int input, int64_t index, uint32_t count) {
    const AscendC::LocalTensor<T> local = inQueues_[input].template AllocTensor<T>();
    AscendC::Duplicate(local, inputs_[input].GetValue(index), count);
    AscendC::PipeBarrier<PIPE_V>();
    inQueues_[input].EnQue(local);
  }

  // Narrow types are computed in fp32 and rounded once.
  __aicore__ inline void Compute(uint32_t count) {
    AscendC::LocalTensor<T> x1 = inQueues_[0].template DeQue<T>();
    AscendC::LocalTensor<T> x2 = inQueues_[1].template DeQue<T>();
    const AscendC::LocalTensor<T> y = outQueue_.template AllocTensor<T>();
    if constexpr (kIsFloat) {
      Formula(y, x1, x2, count);
    } else {
      const AscendC::LocalTensor<float> wide1 = floats_.template Get<float>();
      const AscendC::LocalTensor<float> wide2 = wide1[kTileLength];
      AscendC::Cast(wide1, x1, AscendC::RoundMode::CAST_NONE, count);
      AscendC::Cast(wide2, x2, AscendC::RoundMode::CAST_NONE, count);
      AscendC::PipeBarrier<PIPE_V>();
      Formula(wide1, wide1, wide2, count);
      AscendC::PipeBarrier<PIPE_V>();
      AscendC::Cast(y, wide1, AscendC::RoundMode::CAST_RINT, count);
      AscendC::PipeBarrier<PIPE_V>();
    }
    outQueue_.EnQue(y);
    inQueues_[0].FreeTensor(x1);
    inQueues_[1].FreeTensor(x2);
  }

  __aicore__ inline void CopyOut(int64_t start, uint32_t count) {
    AscendC::LocalTensor<T> y = outQueue_.template DeQue<T>();
    AscendC::DataCopyPad(output_[start], y, Extent(count));
    outQueue_.FreeTensor(y);
  }

 private:
  using Floats = AscendC::LocalTensor<float>;
  static constexpr bool kIsFloat = AscendC::IsSameType<T, float>::value;

  // The operator's arithmetic: put your own here. It may overwrite x1 and x2, and y may be x1.
  __aicore__ inline void Formula(const Floats& y, const Floats& x1, const Floats& x2, uint32_t count) {
    AscendC::Muls(x2, x2, alpha_, count);
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Add(y, x1, x2, count);
  }

  __aicore__ static inline AscendC::DataCopyExtParams Extent(uint32_t count) {
    return {1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
  }

  float alpha_;
  AscendC::GlobalTensor<T> inputs_[kInputs];
  AscendC::GlobalTensor<T> output_;
  AscendC::TQue<AscendC::TPosition::VECIN, 1> inQueues_[kInputs];
  AscendC::TQue<AscendC::TPosition::VECOUT, 1> outQueue_;
  AscendC::TBuf<AscendC::TPosition::VECCALC> floats_;
};
