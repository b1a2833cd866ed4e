// Scalar kernel code that goes through raw pointers, against the same code compiled as the host's.

#include <fmt/format.h>

#include "belay/device/run_copy.h"
#include "device/global_memory.h"
#include "support/compare.h"
#include "support/launch.h"

namespace belay::bench {
namespace {

// Small enough for the cache, where a check costs most.
constexpr uint32_t kCount = 1 << 14, kRounds = 64, kBins = 256;

// Only code that a kernel calls is checked, so each function is compiled twice.
enum Side { kHost, kKernel };

template <Side>
[[gnu::noinline]] void add(uint32_t* z, const uint32_t* x) {
  for (uint32_t i = 0; i < kCount; ++i) z[i] += x[i];
}

template <Side>
[[gnu::noinline]] void histogram(uint32_t* z, const uint32_t* x) {
  for (uint32_t i = 0; i < kCount; ++i) ++z[x[i] % kBins];
}

template <Side>
[[gnu::noinline]] uint32_t element(const uint32_t* array, uint32_t index) {
  return array[index];
}

template <Side side>
[[gnu::noinline]] void add_by_calls(uint32_t* z, const uint32_t* x) {
  for (uint32_t i = 0; i < kCount; ++i) z[i] = element<side>(z, i) + element<side>(x, i);
}

template <auto on_host, auto in_kernel>
void measure(const char* name) {
  constexpr uint64_t kBytes = kCount * sizeof(uint32_t);
  const auto allocate = [] { return reinterpret_cast<uint32_t*>(allocate_global(kBytes, kBytes, 0)); };
  uint32_t *const x = allocate(), *const z = allocate();
  for (uint32_t i = 0; i < kCount; ++i) x[i] = i * 0x9e3779b1 >> 8;
  const auto host = [=] {
    for (uint32_t round = 0; round < kRounds; ++round) on_host(z, x);
  };
  const auto body = [=] {
    for (uint32_t round = 0; round < kRounds; ++round) in_kernel(z, x);
  };
  // The plugin finds kernels by their entries.
  void (*volatile entry)(const void*) = run_copy<decltype(body)>;
  const auto on_device = [&](bool check) {
    return [&, check] { launch({.check = check, .threads = 1}, [&] { entry(&body); }); };
  };
  compare(fmt::format("Raw pointers, {}, against host code", name), host, on_device(false));
  compare(fmt::format("Raw pointers, {}, checks on against off", name), on_device(false), on_device(true));
  for (const uint32_t* data : {x, z}) free_global(data, Reuse::AtOnce);
}

const Suite suite([] {
  measure<add<kHost>, add<kKernel>>("a vectorised loop");
  measure<histogram<kHost>, histogram<kKernel>>("a histogram");
  measure<add_by_calls<kHost>, add_by_calls<kKernel>>("a call for each element");
});

}  // namespace
}  // namespace belay::bench
