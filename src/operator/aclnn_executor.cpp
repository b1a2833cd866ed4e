#include "belay/operator/aclnn_executor.h"

#include <algorithm>

#include "belay/numerics/loops.h"
#include "belay/operator/data_type.h"
#include "operator/device_buffer.h"
#include "operator/target.h"
#include "runtime/context.h"

void aclTensor::move_to(void* address) {
  storage = address;
  view.data = address ? static_cast<std::byte*>(address) + offset * belay::bits_of(view.dtype) / 8 : nullptr;
}

belay::TensorView aclScalar::as_tensor(ge::DataType as) const {
  using namespace belay;
  if (as == dtype) return host_view(bytes, dtype, {});
  const Loop convert = convert_loop(element_type(as), element_type(dtype));
  if (!convert) throw Error("a scalar of {} cannot be converted to {}", name_of(dtype), name_of(as));
  aclScalar converted{as};
  convert(1, converted.bytes, bytes);
  return converted.as_tensor(as);
}

void aclOpExecutor::add(const belay::OperatorType& type, belay::OperatorCall call) {
  belay::CallPlan plan = belay::plan_call(type, call);
  workspace_bytes = std::max(workspace_bytes, plan.workspace_bytes);
  steps.push_back({std::move(plan), std::move(call)});
}

belay::TensorView aclOpExecutor::temporary(ge::DataType dtype, const gert::Shape& shape) {
  using namespace belay;
  TensorView view = dense_view(nullptr, dtype, shape);
  const int device = has_current_context() ? current_context()->device() : 0;
  view.data = temporaries.emplace_back(allocate_buffer(device, view.bytes(), Contents::Anything)).get();
  return view;
}

namespace belay {
namespace {

// The caller reads the shapes from its tensors, so the work is done before the call returns.
void publish_shapes(const aclOpExecutor& executor, Stream& stream) {
  stream.synchronize();
  for (const aclOpExecutor::Step& step : executor.steps) {
    for (const TensorView& output : step.call.outputs.tensors) {
      if (!step.plan.reshapes_outputs || output.origin == nullptr) continue;
      TensorView& callers = const_cast<aclTensor*>(output.origin)->view;
      callers.reshape(callers.blocks = output.shape);
    }
  }
}

}  // namespace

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
