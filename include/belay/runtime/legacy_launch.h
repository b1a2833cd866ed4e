// What the sources of an ascendc_library need beyond kernel_stub.h.
#pragma once

#include "belay/runtime/kernel_stub.h"

namespace belay {

// The legacy build takes every device address as void*, whatever the kernel's parameter points to.
struct AnyPointer {
  template <class T>
  operator T*() const {
    return static_cast<T*>(address);
  }
  void* address;
};
// It takes a struct by its address too.
template <class T>
struct AddressOrValue : AnyPointer {
  operator const T&() const { return *static_cast<const T*>(address); }
};
template <class T>
decltype(auto) legacy_argument(T&& value) {
  using Pointee = std::remove_cv_t<std::remove_pointer_t<std::decay_t<T>>>;
  if constexpr (!std::is_pointer_v<std::decay_t<T>>) {
    return std::forward<T>(value);
  } else if constexpr (std::is_class_v<Pointee>) {
    return AddressOrValue<Pointee>{{const_cast<Pointee*>(value)}};
  } else {
    return AnyPointer{const_cast<Pointee*>(value)};
  }
}

// The parameter that an argument of aclrtlaunch_NAME stands for.
template <class Parameter, class Argument>
Parameter legacy_parameter(Argument argument) {
  if constexpr (!std::is_pointer_v<Argument>) {
    return argument;
  } else if constexpr (std::is_pointer_v<Parameter>) {
    return static_cast<Parameter>(const_cast<void*>(argument));
  } else {
    return *static_cast<const Parameter*>(argument);
  }
}

// The body of aclrtlaunch_NAME.
template <class... Parameters, class... Arguments>
uint32_t launch_legacy(void (*kernel)(Parameters...), uint32_t blocks, void* stream, Arguments... arguments) {
  (PendingLaunch::simd(blocks, 0, stream), kernel(legacy_parameter<std::decay_t<Parameters>>(arguments)...));
  return PendingLaunch::last_status();
}

}  // namespace belay
