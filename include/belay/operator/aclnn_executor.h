#pragma once

// What lies behind aclnn's handles, for first phases that are written by hand:
//
//   return prepare_executor(__func__, size, executor, [&](aclOpExecutor& steps) {
//     steps.add(find_operator("Neg"), {{{view_of(x, "x")}}, {{view_of(out, "out")}}});
//   });

#include "belay/operator/aclnn_call.h"
#include "belay/operator/executor.h"
#include "belay/support/function_ref.h"

struct aclTensor {
  belay::TensorView view;  // Its `blocks` hold the storage shape in every format.
  void* storage;
  int64_t offset;

  void move_to(void* address);
};

struct aclScalar {
  ge::DataType dtype;
  alignas(16) unsigned char bytes[16];

  // A tensor of one element. Throws an Error if the value cannot be converted.
  belay::TensorView as_tensor(ge::DataType as) const;
};

struct aclIntArray {
  std::vector<int64_t> values;
};
struct aclFloatArray {
  std::vector<float> values;
};
struct aclBoolArray {
  std::vector<bool> values;
};
struct aclTensorList {
  std::vector<const aclTensor*> values;
};
struct aclScalarList {
  std::vector<const aclScalar*> values;
};

// Operator calls that run one after another.
struct aclOpExecutor {
  struct Step {
    belay::CallPlan plan;
    belay::OperatorCall call;
  };

  void add(const belay::OperatorType& type, belay::OperatorCall call);
  // Dense device memory that lasts until the steps have run.
  belay::TensorView temporary(ge::DataType dtype, const gert::Shape& shape);

  std::vector<Step> steps;
  std::vector<std::shared_ptr<void>> temporaries;
  uint64_t workspace_bytes = 0;
  bool is_repeatable = false;
};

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
