#pragma once

// For the first phases of Belay's own aclnn functions:
//
//   return prepare_executor(__func__, size, executor, [&](aclOpExecutor& steps) {
//     steps.add(find_operator("Neg"), {{{view_of(x, "x")}}, {{view_of(out, "out")}}});
//   });

#include "belay/support/function_ref.h"
#include "opdev/op_executor.h"

namespace belay {

// Runs `build` on a new executor and hands that to the caller. What it throws is printed under the name
// `api`; the status is ACLNN_ERR_PARAM_INVALID unless the error has one of its own.
aclnnStatus prepare_executor(const char* api, uint64_t* workspace_size, aclOpExecutor** executor,
                             FunctionRef<void(aclOpExecutor&)> build);

// The same for functions that make no executor.
aclnnStatus aclnn_status_of(const char* api, FunctionRef<void()> body);

// Throws an error with the status ACLNN_ERR_PARAM_NULLPTR.
[[noreturn]] void refuse_null(const char* name);

template <class T>
T& required(T* argument, const char* name) {
  if (argument == nullptr) refuse_null(name);
  return *argument;
}

inline const TensorView& view_of(const aclTensor* tensor, const char* name) {
  return required(tensor, name).view;
}

}  // namespace belay
