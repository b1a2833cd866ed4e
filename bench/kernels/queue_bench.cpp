// Kernels as users write them, beside plain loops and beside themselves.

#include <fmt/format.h>

#include "queue_add.h"
#include "support/compare.h"
#include "support/launch.h"

namespace belay::bench {
namespace {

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

template <auto compute>
auto kernel(const Arrays& arrays, uint32_t tile_bytes, LaunchOptions options = {}) {
  options.blocks = kCores;
  return
      [=, &arrays] { launch(options, [&] { through_queues<compute>(arrays, tile_bytes / sizeof(float)); }); };
}

const Suite suite([] {
  for (const uint32_t millions : {1, 16}) {
    const OwnedArrays arrays(millions << 20);
    for (const uint32_t kibibytes : {8, 32}) {
      const auto label = fmt::format("queue add, {}M floats, {} KiB tiles", millions, kibibytes);
      const auto unchecked = kernel<add>(arrays, kibibytes << 10);
      compare(label + ": against a plain loop", [&] { plain_add(arrays); }, unchecked);
      compare(label + ": checks on against off", unchecked,
              kernel<add>(arrays, kibibytes << 10, {.check = true}));
    }
  }
  const OwnedArrays arrays(1 << 20);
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
