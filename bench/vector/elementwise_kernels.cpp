// Whole kernels, from global memory to global memory, for against_torch.py to call by name.

#include <algorithm>

#include "kernel_operator.h"
#include "support/launch.h"

using namespace AscendC;

namespace {

constexpr uint32_t kTile = 4096;

template <class Compute>
void run_tiles(float* result, float* x, float* y, uint32_t count, Compute compute) {
  belay::bench::launch({.threads = 1}, [&] {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> inputs[2];
    TQue<TPosition::VECOUT, 1> outputs;
    for (auto& queue : inputs) pipe.InitBuffer(queue, 1, kTile * sizeof(float));
    pipe.InitBuffer(outputs, 1, kTile * sizeof(float));
    const auto global = [](float* data) {
      GlobalTensor<float> tensor;
      tensor.SetGlobalBuffer(data);
      return tensor;
    };
    for (uint32_t first = 0; first < count; first += kTile) {
      const uint32_t length = std::min(kTile, count - first);
      const auto load = [&](auto& queue, float* data) {
        const auto tile = queue.template AllocTensor<float>();
        DataCopy(tile, global(data + first), length);
        queue.EnQue(tile);
        return queue.template DeQue<float>();
      };
      auto a = load(inputs[0], x), b = load(inputs[1], y), d = outputs.AllocTensor<float>();
      compute(d, a, b, length);
      outputs.EnQue(d);
      d = outputs.DeQue<float>();
      DataCopy(global(result + first), d, length);
      inputs[0].FreeTensor(a);
      inputs[1].FreeTensor(b);
      outputs.FreeTensor(d);
    }
  });
}

}  // namespace

#define KERNEL(Name, ...)                                                                               \
  extern "C" void run_##Name(float* result, float* x, float* y, uint32_t count) {                       \
    run_tiles(result, x, y, count,                                                                      \
              [](auto& d, auto& a, [[maybe_unused]] auto& b, uint32_t n) { Name(d, __VA_ARGS__, n); }); \
  }

KERNEL(Exp, a)
KERNEL(Log, a)
KERNEL(Sin, a)
KERNEL(Tan, a)
KERNEL(Atan, a)
KERNEL(Asinh, a)
KERNEL(Tanh, a)
KERNEL(Erf, a)
KERNEL(Lgamma, a)
KERNEL(Digamma, a)
KERNEL(Floor, a)
KERNEL(Sigmoid, a)
KERNEL(Gelu, a)
KERNEL(Power, a, b)
KERNEL(Fmod, a, b)
KERNEL(Hypot, a, b)
KERNEL(SwiGLU, a, b, 1.0f)
