#pragma once

// What the macros of opdev/make_op_executor.h expand to. The functions log an error and return its status.

#include <string>

#include "belay/operator/aclnn_call.h"
#include "opdev/common_types.h"

namespace belay {

class LogCapture;

// While it lives, the errors that this thread logs are printed under the function's name, and kept for
// aclGetRecentErrMsg.
class FirstPhase {
 public:
  explicit FirstPhase(const char* api);
  ~FirstPhase();

 private:
  std::unique_ptr<LogCapture> log_;
};

// The tensors at one port.
struct LaunchPort {
  LaunchPort(std::nullptr_t) {}
  LaunchPort(const aclTensor* tensor) : tensors(tensor ? 1 : 0, tensor) {}
  LaunchPort(const aclTensorList* list) {
    if (list != nullptr) tensors.assign(list->values.begin(), list->values.end());
  }

  std::vector<const aclTensor*> tensors;
};

struct LaunchInputs {
  std::initializer_list<LaunchPort> ports;
};
struct LaunchOutputs {
  std::initializer_list<LaunchPort> ports;
};
struct Unneeded {};

// None for a null pointer.
Attribute attribute_of(const AclnnArgument& argument);

template <class T>
Attribute launch_attribute(const T& value) {
  if constexpr (std::is_null_pointer_v<T>) {
    return {};
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    return Attribute(static_cast<int64_t>(value));
  } else if constexpr (std::is_floating_point_v<T>) {
    return Attribute(static_cast<float>(value));
  } else if constexpr (std::is_same_v<T, std::string>) {
    return Attribute(value.c_str());
  } else if constexpr (std::is_convertible_v<T, const aclScalar*>) {
    return value ? Attribute(value->ToFloat()) : Attribute();
  } else if constexpr (std::is_class_v<T>) {
    return Attribute(value);
  } else {
    return attribute_of(AclnnArgument(value));
  }
}

template <class... Values>
std::vector<Attribute> launch_attributes(const Values&... values) {
  return {launch_attribute(values)...};
}

// Its parts come in any order.
struct Launch {
  template <class... Parts>
  explicit Launch(const Parts&... parts) {
    (take(parts), ...);
  }

  void take(const LaunchInputs& given) { inputs = given.ports; }
  void take(const LaunchOutputs& given) { outputs = given.ports; }
  void take(const std::vector<Attribute>& given) { attributes = given; }
  void take(Unneeded) {}
  void take(const op::FVector<std::string>& /*attributes' names*/) {}
  void take(int /*kind of core*/) {}

  std::vector<LaunchPort> inputs;
  std::vector<LaunchPort> outputs;
  std::vector<Attribute> attributes;
};

// `type` is a string literal. The package that holds it is searched first.
aclnnStatus add_launch(aclOpExecutor* executor, const char* type, const Launch& launch);
// Gives the outputs their shapes.
aclnnStatus infer_launch(const char* type, const Launch& launch);
// For a part of the card that Belay lacks.
aclnnStatus refuse_launch(aclOpExecutor* executor, const char* type, const char* unit);

}  // namespace belay
