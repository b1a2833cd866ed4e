#pragma once

#include "belay/operator/aclnn_call.h"
#include "belay/operator/executor.h"
#include "opdev/common_types.h"

// Operator calls that run one after another. It owns what it allocates.
struct aclOpExecutor {
  aclTensor* AllocTensor(const op::Shape& storageShape, const op::Shape& originShape, op::DataType dataType,
                         op::Format storageFormat, op::Format originFormat);
  aclTensor* AllocTensor(const op::Shape& shape, op::DataType dataType, op::Format format = ge::FORMAT_ND) {
    return AllocTensor(shape, shape, dataType, format, format);
  }
  aclTensor* AllocTensor(op::DataType dataType, op::Format storageFormat, op::Format originFormat) {
    return AllocTensor({}, {}, dataType, storageFormat, originFormat);
  }

  aclTensor* AllocHostTensor(const op::Shape& storageShape, const op::Shape& originShape,
                             op::DataType dataType, op::Format storageFormat, op::Format originFormat);
  aclTensor* AllocHostTensor(const op::Shape& shape, op::DataType dataType,
                             op::Format format = ge::FORMAT_ND) {
    return AllocHostTensor(shape, shape, dataType, format, format);
  }
  template <class T>
  aclTensor* AllocHostTensor(const T* value, uint64_t size, op::DataType dataType) {
    return host_tensor(value, belay::data_type_of<T>(), size, dataType);
  }

  template <class T>
  const aclTensor* ConvertToTensor(const T* value, uint64_t size, op::DataType dataType) {
    return AllocHostTensor(value, size, dataType);
  }
  template <class T>
  const aclTensor* ConvertToTensor(const belay::ValueList<T>* value, op::DataType dataType) {
    return value ? AllocHostTensor(value->GetData(), value->Size(), dataType) : nullptr;
  }
  const aclTensor* ConvertToTensor(const aclScalar* value, op::DataType dataType) {
    return value ? host_tensor(value->bytes, value->dtype, 1, dataType) : nullptr;
  }

  aclTensor* CreateView(const aclTensor* tensor, const op::Shape& shape, int64_t offset);
  aclTensor* CreateView(const aclTensor* tensor, const op::Shape& oriShape, const op::Shape& storageShape,
                        const op::Strides& oriStride, int64_t offset);

  aclScalar* AllocScalar(const void* data, op::DataType dataType);
  template <class T>
  aclScalar* AllocScalar(T value) {
    return AllocScalar(&value, belay::data_type_of<T>());
  }
  aclIntArray* AllocIntArray(const int64_t* value, uint64_t size) { return list<aclIntArray>(value, size); }
  aclFloatArray* AllocFloatArray(const float* value, uint64_t size) {
    return list<aclFloatArray>(value, size);
  }
  aclBoolArray* AllocBoolArray(const bool* value, uint64_t size) { return list<aclBoolArray>(value, size); }
  aclTensorList* AllocTensorList(const aclTensor* const* tensors, uint64_t size) {
    return list<aclTensorList>(const_cast<aclTensor* const*>(tensors), size);
  }
  aclScalarList* AllocScalarList(const aclScalar* const* scalars, uint64_t size) {
    return list<aclScalarList>(const_cast<aclScalar* const*>(scalars), size);
  }

  // The kernels' own. Temporary tensors have an allocation each, so that the checker knows their bounds.
  uint64_t GetWorkspaceSize() const { return workspace_bytes; }
  // The first phase is never skipped here.
  void AbandonCache(bool /*disableRepeat*/ = false) {}

  struct Step {
    belay::CallPlan plan;
    belay::OperatorCall call;
  };

  void add(const belay::OperatorType& type, belay::OperatorCall call);
  // The tensor as a step takes it: a temporary one has memory from now on.
  const belay::TensorView& use(const aclTensor& tensor);

  std::vector<Step> steps;
  uint64_t workspace_bytes = 0;
  bool is_repeatable = false;
  bool lacks_a_step = false;  // One was refused, and callers do not always look.

 private:
  template <class T>
  T* keep(T value) {
    return static_cast<T*>(kept_.emplace_back(std::make_shared<T>(std::move(value))).get());
  }
  template <class List, class T>
  List* list(const T* values, uint64_t count) {
    List* made = keep(List{});
    made->values.assign(values, values + count);
    return made;
  }
  aclTensor* host_tensor(const void* values, ge::DataType given, uint64_t count, ge::DataType wanted);

  std::vector<std::shared_ptr<void>> kept_;
};

class UniqueExecutor {
 public:
  explicit UniqueExecutor(const char* /*funcName*/ = nullptr)
      : owned_(new aclOpExecutor), executor_(owned_.get()) {}

  aclOpExecutor* get() const { return executor_; }
  aclOpExecutor* operator->() const { return executor_; }
  void ReleaseTo(aclOpExecutor** executor) {
    if (executor != nullptr) *executor = owned_.release();
  }

 private:
  std::unique_ptr<aclOpExecutor> owned_;
  aclOpExecutor* executor_;  // Some functions go on using it after they release it.
};

inline aclnnStatus CommonOpExecutorRun(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                       aclrtStream stream, const char* api = __builtin_FUNCTION()) {
  return belay::run_executor(api, workspace, workspaceSize, executor, stream);
}
