#pragma once

// Tensors in UB that a test fills and reads directly.

#include <vector>

#include "kernel_operator.h"
#include "support/run_kernel.h"

namespace belay::testing {

// Hands out UB from its start.
class LocalTensors {
 public:
  // `count` elements that cycle through `pattern`.
  template <class T>
  AscendC::LocalTensor<T> make(std::initializer_list<double> pattern = {0}, uint32_t count = 256) {
    const AscendC::LocalTensor<T> tensor(AscendC::TPosition::VECCALC, used_, count);
    used_ += (count * sizeof(T) + kBlockBytes - 1) / kBlockBytes * kBlockBytes;
    for (uint32_t i = 0; i < count; ++i)
      pointer(tensor)[i] = static_cast<T>(pattern.begin()[i % pattern.size()]);
    return tensor;
  }

  template <class T>
  static T* pointer(const AscendC::LocalTensor<T>& tensor) {
    return reinterpret_cast<T*>(tensor.GetPhyAddr());
  }

 private:
  uint32_t used_ = 0;
};

using Values = std::vector<double>;

template <class T>
Values values(const AscendC::LocalTensor<T>& tensor, uint32_t count, uint32_t first = 0) {
  Values result;
  for (uint32_t i = first; i < first + count; ++i) result.push_back(static_cast<double>(tensor.GetValue(i)));
  return result;
}

inline std::vector<Fault> faults_with_tensors(const std::function<void(LocalTensors&)>& body) {
  return faults_of({}, [&] {
    LocalTensors tensors;
    body(tensors);
  });
}

}  // namespace belay::testing

// A test whose body is a faultless kernel, with `ub` to make tensors from.
#define KERNEL_TEST(Suite, Name)                        \
  void Suite##Name(::belay::testing::LocalTensors& ub); \
  TEST(Suite, Name) {                                   \
    ::belay::testing::run_kernel({}, [] {               \
      ::belay::testing::LocalTensors ub;                \
      Suite##Name(ub);                                  \
    });                                                 \
  }                                                     \
  void Suite##Name([[maybe_unused]] ::belay::testing::LocalTensors& ub)
