// The kernel that most operators start from, and the loop that it is measured against.
#pragma once

#include <algorithm>

#include "belay/support/thread_pool.h"
#include "kernel_operator.h"
#include "runtime/memory.h"
#include "support/settings.h"

namespace belay::bench {

using namespace AscendC;

constexpr uint32_t kCores = 32;

struct Arrays {
  uint32_t count;
  float *x, *y, *z;
};

struct OwnedArrays : Arrays {
  explicit OwnedArrays(uint32_t count) : Arrays{count} {
    for (float** array : {&x, &y, &z}) {
      *array = reinterpret_cast<float*>(
          allocate_device(0, count * sizeof(float), Padding::Standard, Contents::Anything));
      std::fill_n(*array, count, 0.5F);
    }
  }
  OwnedArrays(const OwnedArrays&) = delete;
  ~OwnedArrays() {
    for (float* array : {x, y, z}) free_device(array);
  }
};

// z = compute(x, y), tile by tile through double-buffered queues.
template <auto compute>
void through_queues(const Arrays& arrays, uint32_t tile) {
  const uint32_t share = arrays.count / GetBlockNum();
  GlobalTensor<float> x, y, z;
  x.SetGlobalBuffer(arrays.x + GetBlockIdx() * share, share);
  y.SetGlobalBuffer(arrays.y + GetBlockIdx() * share, share);
  z.SetGlobalBuffer(arrays.z + GetBlockIdx() * share, share);
  TPipe pipe;
  TQue<TPosition::VECIN, 2> x_queue, y_queue;
  TQue<TPosition::VECOUT, 2> z_queue;
  pipe.InitBuffer(x_queue, 2, tile * sizeof(float));
  pipe.InitBuffer(y_queue, 2, tile * sizeof(float));
  pipe.InitBuffer(z_queue, 2, tile * sizeof(float));
  for (uint32_t start = 0; start < share; start += tile) {
    auto a = x_queue.AllocTensor<float>();
    auto b = y_queue.AllocTensor<float>();
    DataCopy(a, x[start], tile);
    DataCopy(b, y[start], tile);
    x_queue.EnQue(a);
    y_queue.EnQue(b);
    a = x_queue.DeQue<float>();
    b = y_queue.DeQue<float>();
    auto c = z_queue.AllocTensor<float>();
    compute(c, a, b, tile);
    z_queue.EnQue(c);
    x_queue.FreeTensor(a);
    y_queue.FreeTensor(b);
    c = z_queue.DeQue<float>();
    DataCopy(z[start], c, tile);
    z_queue.FreeTensor(c);
  }
}

using Tile = const LocalTensor<float>&;

inline void add(Tile c, Tile a, Tile b, uint32_t count) { Add(c, a, b, count); }

inline void plain_add(const Arrays& arrays) {
  const unsigned parts = settings().threads;
  parallel_for(parts, [&](uint64_t part) {
    const uint64_t share = arrays.count / parts;
    const float* __restrict x = arrays.x + part * share;
    const float* __restrict y = arrays.y + part * share;
    float* __restrict z = arrays.z + part * share;
    for (uint64_t i = 0; i < share; ++i) z[i] = x[i] + y[i];
  });
}

}  // namespace belay::bench
