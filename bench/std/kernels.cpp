// Scalar loops over the functions of AscendC::Std that do work at run time, for against_torch.py. The rest of
// it is tuples and type traits.

#include "belay/device/run_copy.h"
#include "support/launch.h"
#include "utils/std/algorithm.h"
#include "utils/std/cmath.h"

namespace {

template <class Body>
void launch(const Body& body) {
  // The plugin finds kernels by their entries.
  void (*volatile entry)(const void*) = belay::run_copy<Body>;
  belay::bench::launch({.threads = 1}, [&] { entry(&body); });
}

}  // namespace

#define EXPORT(name, T, result)                                                               \
  extern "C" void run_##name(T* z, const T* x, [[maybe_unused]] const T* y, uint32_t count) { \
    launch([=] {                                                                              \
      for (uint32_t i = 0; i < count; ++i) z[i] = AscendC::Std::result;                       \
    });                                                                                       \
  }
EXPORT(min, float, min(x[i], y[i]))
EXPORT(max, float, max(x[i], y[i]))
EXPORT(abs, float, abs(x[i]))
EXPORT(sqrt, float, sqrt(x[i]))
EXPORT(integer_sqrt, int64_t, sqrt(x[i]))
EXPORT(ceil_division, int32_t, ceil_division(x[i], y[i]))
