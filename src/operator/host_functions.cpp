#include "operator/host_functions.h"

#include <algorithm>
#include <numeric>

#include "op_common/op_host/util/shape_util.h"
#include "operator/combinations.h"
#include "operator/formats.h"
#include "operator/log_capture.h"
#include "operator/names.h"
#include "register/op_impl_registry.h"

namespace belay {
namespace {

// On the card the kernel's own struct sets the capacity, so what a package declares is only a minimum.
constexpr size_t kTilingCapacity = 256 << 10;
constexpr size_t kMostWorkspaces = 16;

template <class Context>
void invoke(const Target& target, const OperatorCall& call, ge::graphStatus (*function)(Context*),
            Context& context, Status status, const char* step) {
  LogCapture log;
  try {
    if (function(&context) == ge::GRAPH_SUCCESS) return;
  } catch (const std::exception& error) {
    log.errors += fmt::format("\n  it threw: {}", error.what());
  }
  throw Refusal(status, "{}: {} failed for {}{}", subject_of(target, call), step,
                describe_tensors(target, call), log.errors);
}

template <class Context>
void invoke(const Target& target, const OperatorCall& call, ge::graphStatus (*function)(Context*),
            NodeState& node, Status status, const char* step) {
  Context context(&node);
  invoke(target, call, function, context, status, step);
}

void* compile_info_of(Target& target, const OperatorCall& call, NodeState& node) {
  const OperatorFunctions& functions = target.definition.functions;
  if (functions.make_compile_info == nullptr) return nullptr;
  const std::lock_guard lock(target.mutex);
  if (target.compile_info) return target.compile_info.get();

  std::shared_ptr<void> info = functions.make_compile_info();
  node.compile_info = info.get();
  if (functions.tiling_parse)
    invoke(target, call, functions.tiling_parse, node, kTilingFailed, "TilingParse");
  if (functions.untyped_tiling_parse)
    invoke(target, call, functions.untyped_tiling_parse, node, kTilingFailed, "TilingParse");
  target.compile_info = std::move(info);
  return node.compile_info;
}

const TensorView* first_input_named(const Target& target, const OperatorCall& call,
                                    const ge::AscendString& name) {
  const TensorView* found = nullptr;
  for_each_port(target.inputs, call.inputs, [&](const PortDefinition& port, auto tensors) {
    if (port.name == name && !tensors.empty()) found = &tensors.front();
  });
  return found;
}

void infer_dtypes(const Target& target, OperatorCall& call) {
  if (const auto function = target.definition.functions.infer_datatype) {
    CallNode node(target, call);
    invoke(target, call, function, node.state, kInferenceFailed, "dtype inference");
    for (size_t i = 0; i < call.outputs.tensors.size(); ++i)
      call.outputs.tensors[i].dtype = node.state.outputs.tensors[i].GetDataType();
  }
  for_each_port(target.outputs, call.outputs, [&](const PortDefinition& port, auto tensors) {
    const TensorView* leader = first_input_named(target, call, port.dtype_from);
    for (TensorView& tensor : tensors) tensor.dtype = leader ? leader->dtype : tensor.dtype;
  });

  // The definition decides the formats, and the dtypes that are still open.
  for (TensorView& tensor : call.outputs.tensors) {
    if (tensor.format == ge::FORMAT_ND) tensor.format = ge::FORMAT_ALL;
  }
  const Signature signature = signature_at(target, match_combination(target, call), call);
  auto next = signature.begin() + static_cast<ptrdiff_t>(target.inputs.size());
  for_each_port(target.outputs, call.outputs, [&](const PortDefinition&, auto tensors) {
    for (TensorView& tensor : tensors) {
      if (tensor.dtype == ge::DT_UNDEFINED) tensor.dtype = next->first;
      tensor.format = next->second;
    }
    ++next;
  });
}

bool is_unknown(const gert::Shape& shape) {
  return Ops::Base::IsUnknownRank(shape) || Ops::Base::IsUnknownShape(shape);
}

void infer_shapes(const Target& target, OperatorCall& call) {
  const OperatorFunctions& functions = target.definition.functions;
  std::vector<TensorView>& outputs = call.outputs.tensors;
  if (functions.infer_shape == nullptr) {
    for_each_port(target.outputs, call.outputs, [&](const PortDefinition& port, auto tensors) {
      const TensorView* leader = first_input_named(target, call, port.shape_from);
      for (TensorView& tensor : tensors) tensor.reshape(leader ? leader->shape : tensor.shape);
    });
    return;
  }
  CallNode node(target, call);
  for (gert::Tensor& output : node.state.outputs.tensors) output.GetShape() = {};  // Some functions append.
  invoke(target, call, functions.infer_shape, node.state, kInferenceFailed, "shape inference");
  for (size_t i = 0; i < outputs.size(); ++i)
    outputs[i].reshape(node.state.outputs.tensors[i].GetOriginShape());

  // An output that only the kernel can size gets room for the largest it may be.
  const auto has_unknown = [](const auto& tensors) {
    return std::ranges::any_of(tensors, is_unknown, &TensorView::shape);
  };
  if (functions.infer_shape_range == nullptr || !has_unknown(outputs) || has_unknown(call.inputs.tensors))
    return;
  gert::InferShapeRangeContext ranges(&node.state);
  invoke(target, call, functions.infer_shape_range, ranges, kInferenceFailed, "shape range inference");
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (is_unknown(outputs[i].shape)) outputs[i].reshape(*ranges.GetOutputShapeRange(i)->GetMax());
  }
}

// Returns whether that changed any.
bool show_listed_formats(NodeState& state, const Signature& signature) {
  bool changed = false;
  auto listed = signature.begin();
  for (NodeTensors* side : {&state.inputs, &state.outputs}) {
    for (size_t port = 0; port < side->ports.size(); ++port, ++listed) {
      for (size_t i = 0; gert::Tensor* tensor = side->of_port(port, i); ++i) {
        if (!is_plain(listed->second) || tensor->GetStorageFormat() == listed->second) continue;
        tensor->SetStorageFormat(listed->second);
        changed = true;
      }
    }
  }
  return changed;
}

Tiling tile(Target& target, const OperatorCall& call, NodeState& state) {
  const OperatorFunctions& functions = target.definition.functions;
  state.platform = &target.platform;
  state.compile_info = compile_info_of(target, call, state);

  thread_local std::vector<std::byte> buffer;
  buffer.resize(std::max({buffer.size(), kTilingCapacity, functions.max_tiling_data_size}));
  gert::TilingData data;
  data.Init(buffer.size(), buffer.data());
  state.tiling_data = &data;
  const auto workspaces = gert::ContinuousVector::Create<size_t>(kMostWorkspaces);
  state.workspaces = static_cast<gert::ContinuousVector*>(workspaces.get());
  invoke(target, call, functions.tiling, state, kTilingFailed, "tiling");

  if (state.choices.blocks == 0 || data.GetDataSize() > buffer.size()) {
    throw StatusError(kTilingFailed, "{}: tiling asked for {} blocks and {} bytes of tiling data, for {}",
                      subject_of(target, call), state.choices.blocks, data.GetDataSize(),
                      describe_tensors(target, call));
  }
  const auto* sizes = static_cast<const size_t*>(state.workspaces->GetData());
  Tiling tiling{state.choices,
                {buffer.data(), buffer.data() + data.GetDataSize()},
                std::accumulate(sizes, sizes + state.workspaces->GetSize(), uint64_t{0})};
  std::fill_n(buffer.begin(), data.GetDataSize(), std::byte{});
  return tiling;
}

}  // namespace

CallNode::CallNode(const Target& target, const OperatorCall& call) {
  const OperatorDefinition& definition = target.definition;
  state.type = definition.type;
  state.name = call.name ? call.name : definition.type;

  const auto describe_side = [this](const std::vector<PortDefinition>& ports, const CallTensors& side,
                                    NodeTensors& shown) {
    shown.tensors.reserve(side.tensors.size());
    for_each_port(ports, side, [&](const PortDefinition& port, auto tensors) {
      shown.ports.emplace_back(shown.tensors.size(), tensors.size());
      for (const TensorView& tensor : tensors) {
        void* data = port.value_is_needed ? tensor.data : nullptr;
        if (data != nullptr && !tensor.is_dense()) {
          data = gathered_.emplace_back(tensor.bytes()).data();
          copy_view(dense_view(data, tensor.dtype, tensor.shape), tensor);
        }
        gert::StorageShape shape;
        shape.MutableOriginShape() = tensor.shape;
        shape.MutableStorageShape() = tensor.stored_shape();
        const gert::StorageFormat format(origin_format(tensor.format), tensor.format, {});
        shown.tensors.emplace_back(shape, format, data ? gert::kOnHost : gert::kOnDeviceHbm, tensor.dtype,
                                   data);
      }
    });
  };
  describe_side(target.inputs, call.inputs, state.inputs);
  describe_side(target.outputs, call.outputs, state.outputs);

  const std::vector<Attribute>& own = definition.functions.private_attributes;
  const size_t listed = definition.attributes.size();
  std::vector<Attribute> attributes = call.attributes;
  attributes.resize(std::max(attributes.size(), listed + own.size()));
  for (size_t i = 0; i < listed + own.size(); ++i) {
    if (attributes[i].kind() == Attribute::Kind::None)
      attributes[i] = i < listed ? definition.attributes[i].value : own[i - listed];
  }
  state.attributes = gert::RuntimeAttrs(std::move(attributes));
}

void infer_shapes_alone(const Target& target, OperatorCall& call) {
  check_counts(target, call);
  const auto follows = [](const PortDefinition& port) { return port.shape_from.GetLength() != 0; };
  if (target.definition.functions.infer_shape == nullptr && std::ranges::none_of(target.outputs, follows))
    throw StatusError(kInferenceFailed, "{} has no function that infers shapes", subject_of(target, call));
  infer_shapes(target, call);
}

Tiling run_tiling(Target& target, const OperatorCall& call, const Signature& signature) {
  if (target.definition.functions.tiling == nullptr)
    throw StatusError(kTilingFailed, "{} has no tiling function", subject_of(target, call));
  // A definition that lists ND takes any plain layout. Some tiling functions then insist on ND, and others
  // on being told which it is.
  CallNode listed(target, call);
  const bool differs = show_listed_formats(listed.state, signature);
  try {
    return tile(target, call, listed.state);
  } catch (const Refusal&) {
    if (!differs) throw;
    CallNode given(target, call);
    return tile(target, call, given.state);
  }
}

void infer_outputs(const OperatorType& type, OperatorCall& call) {
  const Target& target = type.target();
  if (call.outputs.tensors.empty() && call.outputs.counts.empty()) {
    call.outputs.tensors.assign(target.outputs.size(), {.shape = {ge::UNKNOWN_DIM_NUM}});
  }
  check_counts(target, call);
  infer_dtypes(target, call);
  infer_shapes(target, call);
  for (TensorView& output : call.outputs.tensors) {
    if (output.is_blocked()) output.blocks = blocked_shape(output.shape, output.format, output.dtype);
  }
}

}  // namespace belay
