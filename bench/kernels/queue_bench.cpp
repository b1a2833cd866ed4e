// Kernels as users write them, beside plain loops and beside themselves.

#include <fmt/format.h>

#include "belay/support/thread_pool.h"
#include "kernel_operator.h"
#include "runtime/memory.h"
#include "support/compare.h"
#include "support/launch.h"
#include "support/settings.h"

namespace belay::bench {
namespace {

using namespace AscendC;

constexpr uint32_t kCores = 32;

struct Arrays {
  explicit Arrays(uint32_t count) : count(count) {
    for (float** array : {&x, &y, &z}) {
      *array = reinterpret_cast<float*>(
          allocate_device(0, count * sizeof(float), Padding::Standard, Contents::Anything));
      std::fill_n(*array, count, 0.5F);
    }
  }
  ~Arrays() {
    for (float* array : {x, y, z}) free_device(array);
  }

  uint32_t count;
  float *x, *y, *z;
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

void add(Tile c, Tile a, Tile b, uint32_t count) { Add(c, a, b, count); }

void many_exponentials(Tile c, Tile a, Tile b, uint32_t count) {
  Mul(c, a, b, count);
  for (int i = 0; i < 8; ++i) {
    Exp(c, c, count);
    Muls(c, c, 0.25F, count);
  }
}

void add_by_scalars(Tile c, Tile a, Tile b, uint32_t count) {
  for (uint32_t i = 0; i < count; ++i) c.SetValue(i, a.GetValue(i) + b.GetValue(i));
}

void add_by_repeats(Tile c, Tile a, Tile b, uint32_t count) {
  for (uint32_t i = 0; i < count; i += 64) Add(c[i], a[i], b[i], 64);
}

void plain_add(const Arrays& arrays) {
  const unsigned parts = settings().threads;
  parallel_for(parts, [&](uint64_t part) {
    const uint64_t share = arrays.count / parts;
    const float* __restrict x = arrays.x + part * share;
    const float* __restrict y = arrays.y + part * share;
    float* __restrict z = arrays.z + part * share;
    for (uint64_t i = 0; i < share; ++i) z[i] = x[i] + y[i];
  });
}

template <auto compute>
auto kernel(const Arrays& arrays, uint32_t tile_bytes, LaunchOptions options = {}) {
  options.blocks = kCores;
  return
      [=, &arrays] { launch(options, [&] { through_queues<compute>(arrays, tile_bytes / sizeof(float)); }); };
}

const Suite suite([] {
  for (const uint32_t millions : {1, 16}) {
    const Arrays arrays(millions << 20);
    for (const uint32_t kibibytes : {8, 32}) {
      const auto label = fmt::format("queue add, {}M floats, {} KiB tiles", millions, kibibytes);
      const auto unchecked = kernel<add>(arrays, kibibytes << 10);
      compare(label + ": against a plain loop", [&] { plain_add(arrays); }, unchecked);
      compare(label + ": checks on against off", unchecked,
              kernel<add>(arrays, kibibytes << 10, {.check = true}));
    }
  }
  const Arrays arrays(1 << 20);
  compare("add, 256-byte tiles: checks on against off", kernel<add>(arrays, 256),
          kernel<add>(arrays, 256, {.check = true}));
  compare("add by repeats: checks on against off", kernel<add_by_repeats>(arrays, 8192),
          kernel<add_by_repeats>(arrays, 8192, {.check = true}));
  compare("add by scalars: checks on against off", kernel<add_by_scalars>(arrays, 8192),
          kernel<add_by_scalars>(arrays, 8192, {.check = true}));
  compare("exponentials: two threads against one", kernel<many_exponentials>(arrays, 16384, {.threads = 1}),
          kernel<many_exponentials>(arrays, 16384, {.threads = 2}));
});

}  // namespace
}  // namespace belay::bench
