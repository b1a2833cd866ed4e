#include "graph/custom_call.h"

#include "operator/combinations.h"
#include "operator/device_buffer.h"
#include "operator/host_functions.h"
#include "operator/log_capture.h"
#include "operator/names.h"
#include "runtime/context.h"

namespace belay {

struct CustomCall {
  void* stream;
  int device;
  std::span<std::shared_ptr<void>> owners;
  std::vector<DeviceBuffer> workspaces;
};

namespace {

void read_outputs(const NodeState& state, OperatorCall& call) {
  for (size_t i = 0; i < call.outputs.tensors.size(); ++i) {
    const gert::Tensor& made = state.outputs.tensors[i];
    TensorView& output = call.outputs.tensors[i];
    output = dense_view(const_cast<void*>(made.GetAddr()), made.GetDataType(), made.GetOriginShape());
    output.format = made.GetStorageFormat();
    output.blocks = made.GetStorageShape();
  }
}

}  // namespace

void execute_custom(ScheduledNode& node, std::span<std::shared_ptr<void>> owners, void* stream) {
  const Target& target = node.type->target();
  OperatorCall& call = node.call;
  auto* executable = dynamic_cast<ge::EagerExecuteOp*>(node.custom.get());
  if (executable == nullptr)
    throw Error("{}: its class does not derive from EagerExecuteOp", subject_of(target, call));
  for (TensorView& output : call.outputs.tensors) output = undeclared();
  check_counts(target, call);
  match_combination(target, call);

  CallNode shown(target, call);
  for (size_t i = 0; i < call.inputs.tensors.size(); ++i) {
    gert::Tensor& input = shown.state.inputs.tensors[i];
    input = {input.GetShape(), input.GetFormat(), gert::kOnDeviceHbm, input.GetDataType(),
             call.inputs.tensors[i].data};
  }
  const std::shared_ptr<Stream> queue = find_stream(stream);
  CustomCall custom{queue->handle(), queue->device(), owners};
  gert::EagerOpExecutionContext context(&shown.state, &custom);
  const LogCapture log;
  const ge::graphStatus status = executable->Execute(&context);
  queue->synchronize();
  if (status != ge::GRAPH_SUCCESS)
    throw Error("{}: Execute failed for {}{}", subject_of(target, call), describe_tensors(target, call),
                log.errors);

  read_outputs(shown.state, call);
  for (size_t i = 0; i < owners.size(); ++i) {
    if (call.outputs.tensors[i].dtype != ge::DT_UNDEFINED) continue;
    throw Error("{}: Execute did not allocate the output {}", subject_of(target, call), node.outputs[i].port);
  }
}

void infer_custom(ScheduledNode& node) {
  auto* inferring = dynamic_cast<ge::ShapeInferOp*>(node.custom.get());
  if (inferring == nullptr) {
    if (node.type->definition().functions.infer_shape) infer_outputs(*node.type, node.call);
    return;
  }
  const Target& target = node.type->target();
  CallNode shown(target, node.call);
  gert::InferDataTypeContext dtypes(&shown.state);
  gert::InferShapeContext shapes(&shown.state);
  if (inferring->InferDataType(&dtypes) != ge::GRAPH_SUCCESS ||
      inferring->InferShape(&shapes) != ge::GRAPH_SUCCESS) {
    throw Error("{}: inference failed for {}", subject_of(target, node.call),
                describe_tensors(target, node.call));
  }
  read_outputs(shown.state, node.call);
}

}  // namespace belay

namespace gert {

void* EagerOpExecutionContext::GetStream() const { return call_->stream; }

Tensor* EagerOpExecutionContext::MallocOutputTensor(size_t index, const StorageShape& shape,
                                                    const StorageFormat& format, ge::DataType dtype) {
  const int64_t bytes = ge::GetSizeInBytes(shape.GetStorageShape().GetShapeSize(), dtype);
  Tensor* output = node_->outputs.at(index);
  if (output == nullptr || bytes < 0) return nullptr;
  call_->owners[index] = belay::allocate_buffer(call_->device, bytes);
  return &(*output = {shape, format, kOnDeviceHbm, dtype, call_->owners[index].get()});
}

Tensor* EagerOpExecutionContext::MakeOutputRefInput(size_t output_index, size_t input_index) const {
  Tensor* output = node_->outputs.at(output_index);
  const Tensor* input = GetInputTensor(input_index);
  return output && input ? &(*output = *input) : nullptr;
}

void* EagerOpExecutionContext::MallocWorkSpace(size_t size) {
  return call_->workspaces.emplace_back(belay::allocate_buffer(call_->device, size)).get();
}

}  // namespace gert
