#include "belay/operator/aclnn_executor.h"

#include <algorithm>

#include "belay/numerics/loops.h"
#include "belay/operator/data_type.h"
#include "operator/combinations.h"
#include "operator/device_buffer.h"
#include "operator/target.h"
#include "runtime/context.h"

namespace belay {
namespace {

// Tiling is about to read them, and earlier work may still be writing them.
void wait_for_values(const Target& target, const OperatorCall& call) {
  check_counts(target, call);
  for_each_port(target.inputs, call.inputs, [](const PortDefinition& port, auto tensors) {
    if (port.value_is_needed && !tensors.empty() && !tensors.front().host_copy)
      synchronize_device(current_device_or_first());
  });
}

// The caller reads the shapes from its tensors, so the work is done before the call returns.
void publish_shapes(const aclOpExecutor& executor, Stream& stream) {
  stream.synchronize();
  for (const aclOpExecutor::Step& step : executor.steps) {
    for (const TensorView& output : step.call.outputs.tensors) {
      if (step.plan.reshapes_outputs && output.origin != nullptr) output.origin->set_shapes(output.shape);
    }
  }
}

}  // namespace
}  // namespace belay

void aclTensor::SetStorageAddr(void* addr) const {
  storage = addr;
  view.bytes_into_origin = (storage_offset + offset) * belay::bits_of(view.dtype) / 8;
  view.follow(addr);
}

void aclTensor::SetViewShape(const op::Shape& shape) const {
  view.reshape(shape);
  strides.assign(&view.strides[0], &view.strides[0] + shape.GetDimNum());
}

void aclTensor::set_shapes(const op::Shape& shape) const {
  SetViewShape(original_shape = view.blocks = shape);
}

belay::TensorView aclScalar::as_tensor(ge::DataType as) const {
  using namespace belay;
  if (as == dtype) return host_view(bytes, dtype, {});
  const ElementType type = element_type(as);
  const Loop convert =
      convert_loop(type, element_type(dtype), is_integer(type) ? Rounding::Truncate : Rounding::NearestEven);
  if (!convert) throw Error("a scalar of {} cannot be converted to {}", name_of(dtype), name_of(as));
  aclScalar converted{as};
  convert(1, converted.bytes, bytes);
  return converted.as_tensor(as);
}

void aclOpExecutor::add(const belay::OperatorType& type, belay::OperatorCall call) {
  if (belay::needs_values(type)) belay::wait_for_values(type.target(), call);
  belay::CallPlan plan = belay::plan_call(type, call);
  workspace_bytes = std::max(workspace_bytes, plan.workspace_bytes);
  steps.push_back({std::move(plan), std::move(call)});
}

const belay::TensorView& aclOpExecutor::use(const aclTensor& tensor) {
  using namespace belay;
  if (tensor.is_temporary && tensor.storage == nullptr) {
    const uint64_t bytes =
        std::max(tensor.view.bytes(), dense_view(nullptr, tensor.view.dtype, tensor.view.blocks).bytes());
    tensor.SetStorageAddr(kept_.emplace_back(allocate_buffer(current_device_or_first(), bytes)).get());
  }
  return tensor.view;
}

namespace belay {

aclnnStatus aclnn_status_of(const char* api, FunctionRef<void()> body) {
  const int status = status_of(api, body);
  return status == static_cast<int>(Status::BadParameter) ? static_cast<int>(kInvalidParameter) : status;
}

void refuse_null(const char* name) { throw StatusError(kNullParameter, "{} is null", name); }

aclnnStatus prepare_executor(const char* api, uint64_t* workspace_size, aclOpExecutor** executor,
                             FunctionRef<void(aclOpExecutor&)> build) {
  return aclnn_status_of(api, [&] {
    required(workspace_size, "workspaceSize") = 0;
    required(executor, "executor") = nullptr;
    auto made = std::make_unique<aclOpExecutor>();
    build(*made);
    *workspace_size = made->workspace_bytes;
    *executor = made.release();
  });
}

aclnnStatus run_executor(const char* api, void* workspace, uint64_t workspace_size, aclOpExecutor* executor,
                         aclrtStream stream) {
  return aclnn_status_of(api, [&] {
    const std::shared_ptr<aclOpExecutor> own(
        required(executor, "executor").is_repeatable ? new aclOpExecutor(*executor) : executor);
    if (own->lacks_a_step) throw Error("the first phase reported an error, and left out a step");
    if (own->workspace_bytes != 0) {
      if (workspace_size < own->workspace_bytes) {
        throw Error("the workspace has {} bytes, and the first phase asked for {}", workspace_size,
                    own->workspace_bytes);
      }
      if (workspace == nullptr) refuse_null("workspace");
    }
    const std::shared_ptr<Stream> queue = find_stream(stream);
    queue->submit([own, workspace] {
      for (aclOpExecutor::Step& step : own->steps) run_call(step.plan, step.call, workspace);
    });
    if (std::ranges::any_of(own->steps, [](const auto& step) { return step.plan.reshapes_outputs; }))
      publish_shapes(*own, *queue);
  });
}

}  // namespace belay
