// An AI CPU is an ordinary processor that shares the device's memory, so its kernels are host functions that
// run in stream order. `kernel<<<1, nullptr, stream>>>(x)` becomes `AicpuLaunch(name, kernel, 1, nullptr,
// stream)(x)`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace belay {

// Copies `bytes` of `arguments`, and queues a call of `run` with `kernel` and the copy.
void launch_aicpu(const char* name, void (*run)(void (*kernel)(), void* arguments), void (*kernel)(),
                  void* stream, const void* arguments, size_t bytes);

// Prints the assertion and ends the kernel, which fails its stream.
[[noreturn]] void fail_aicpu_assertion(const char* file, int line, const char* condition);

template <class Result, class Parameter>
class AicpuLaunch {
  static_assert(!std::is_void_v<Result>, "an __aicpu__ kernel cannot return void");
  using Kernel = Result (*)(Parameter);

 public:
  // The card does not share such a kernel out among blocks.
  template <class Reserved = std::nullptr_t>
  AicpuLaunch(const char* name, Kernel kernel, uint32_t /*blocks*/, Reserved = {}, void* stream = nullptr)
      : name_(name), kernel_(reinterpret_cast<void (*)()>(kernel)), stream_(stream) {}

  // The kernel gets a pointer to a copy of these bytes.
  void operator()(const void* arguments, size_t bytes) const {
    const auto run = [](void (*kernel)(), void* copy) {
      reinterpret_cast<Kernel>(kernel)(static_cast<Parameter>(copy));
    };
    launch_aicpu(name_, run, kernel_, stream_, arguments, bytes);
  }

  void operator()(const Parameter& argument) const {
    static_assert(!std::is_pointer_v<Parameter>, "launch an __aicpu__ kernel with a pointer and a size");
    const auto run = [](void (*kernel)(), void* copy) {
      reinterpret_cast<Kernel>(kernel)(*static_cast<Parameter*>(copy));
    };
    launch_aicpu(name_, run, kernel_, stream_, &argument, sizeof argument);
  }

 private:
  const char* name_;
  void (*kernel_)();
  void* stream_;
};

}  // namespace belay
