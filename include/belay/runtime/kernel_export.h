// How a shared object offers its kernels to be loaded by name.
#pragma once

#include "belay/runtime/kernel_stub.h"

namespace belay {

// A kernel whose `arguments` are its parameters, laid out as the members of a struct.
struct ExportedKernel {
  struct Parameter {
    uint32_t offset;
    uint32_t bytes;
  };
  Kernel kernel;
  const Parameter* parameters;
  uint32_t parameter_count;
};

template <auto kFunction, class... Parameters>
class KernelExport {
 public:
  static ExportedKernel describe() {
    ExportedKernel exported{{}, kLayout.parameters, sizeof...(Parameters)};
    const unsigned char zeros[kLayout.bytes + 1] = {};
    (PendingLaunch::describing(exported.kernel), enter(zeros));
    exported.kernel.cube_entry = exported.kernel.vector_entry = enter;
    return exported;
  }

 private:
  struct Layout {
    ExportedKernel::Parameter parameters[sizeof...(Parameters) + 1];
    uint32_t count;
    uint32_t bytes;

    constexpr void add(uint32_t size, uint32_t alignment) {
      parameters[count] = {(bytes + alignment - 1) / alignment * alignment, size};
      bytes = parameters[count++].offset + size;
    }
  };
  static constexpr Layout kLayout = [] {
    Layout layout{};
    (layout.add(sizeof(Parameters), alignof(Parameters)), ...);
    return layout;
  }();

  template <class T>
  static T read(const void* arguments, size_t index) {
    alignas(T) unsigned char value[sizeof(T)];
    __builtin_memcpy(value, static_cast<const char*>(arguments) + kLayout.parameters[index].offset,
                     sizeof(T));
    return *reinterpret_cast<T*>(value);
  }

  template <size_t... kIndices>
  static void call([[maybe_unused]] const void* arguments, std::index_sequence<kIndices...>) {
    kFunction(read<Parameters>(arguments, kIndices)...);
  }

  static void enter(const void* arguments) { call(arguments, std::index_sequence_for<Parameters...>()); }
};

template <auto kFunction, class... Parameters>
ExportedKernel export_kernel(void (*)(Parameters...)) {
  return KernelExport<kFunction, std::decay_t<Parameters>...>::describe();
}

}  // namespace belay
