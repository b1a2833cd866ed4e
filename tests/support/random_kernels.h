#pragma once

// Seeded property tests whose bodies are kernels.

#include <algorithm>
#include <cmath>
#include <cstring>

#include "support/elements.h"
#include "support/local_tensors.h"
#include "support/simd_targets.h"

namespace belay::testing {

class Trial : public LocalTensors {
 public:
  explicit Trial(uint64_t seed) : random_(seed) {}

  uint32_t pick(uint32_t low, uint32_t high) { return low + random_() % (high - low + 1); }
  uint64_t bits() { return random_(); }

  template <class T>
  AscendC::LocalTensor<T> between(uint32_t count, double low, double high) {
    return holding<T>(Elements::between(element_type_of<T>, count, low, high, random_));
  }
  template <class T>
  AscendC::LocalTensor<T> awkward(uint32_t count) {
    return holding<T>(Elements::awkward(element_type_of<T>, count, random_));
  }
  // 0, 1, 2 and so on.
  template <class T>
  AscendC::LocalTensor<T> numbered(uint32_t count) {
    const auto tensor = make<T>({0}, count);
    for (uint32_t i = 0; i < count; ++i) pointer(tensor)[i] = static_cast<T>(i);
    return tensor;
  }

 private:
  template <class T>
  AscendC::LocalTensor<T> holding(const Elements& elements) {
    const auto tensor = make<T>({0}, elements.size());
    std::memcpy(pointer(tensor), elements.data(), elements.size() * sizeof(T));
    return tensor;
  }

  std::mt19937_64 random_;
};

// Runs `body` as a faultless kernel for each seed, on each SIMD target.
inline void for_trials(int seeds, const std::function<void(Trial&)>& body) {
  on_each_simd_target([&] {
    for (int seed = 0; seed < seeds && !::testing::Test::HasFailure(); ++seed) {
      SCOPED_TRACE(seed);
      run_kernel({.threads = 1}, [&] {
        Trial trial(seed);
        body(trial);
      });
    }
  });
}

// Within `tolerance`, relative to 1 or the expected value. One NaN is as good as another.
inline ::testing::AssertionResult close(const Values& actual, const Values& expected, double tolerance = 0) {
  if (actual.size() != expected.size())
    return ::testing::AssertionFailure() << actual.size() << " values, not " << expected.size();
  for (size_t i = 0; i < actual.size(); ++i) {
    const double a = actual[i], e = expected[i];
    if (a != e && !(std::isnan(a) && std::isnan(e)) &&
        !(std::abs(a - e) <= tolerance * std::max(1.0, std::abs(e))))
      return ::testing::AssertionFailure() << "element " << i << " is " << a << ", not " << e;
  }
  return ::testing::AssertionSuccess();
}

}  // namespace belay::testing
