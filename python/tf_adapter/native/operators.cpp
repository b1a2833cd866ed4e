// Runs the nodes that an installed package's plugin maps on the device. All others stay with TensorFlow.

#include <atomic>

#include "belay/graph/compiled_graph.h"
#include "belay/operator/data_type.h"
#include "graph/framework_model.h"
#include "graph/parser_plugins.h"
#include "kernel.h"
#include "tensorflow/core/common_runtime/optimization_registry.h"
#include "tensorflow/core/framework/common_shape_fns.h"
#include "tensorflow/core/graph/node_builder.h"
#include "tensorflow/core/public/session_options.h"

namespace belay::tf_adapter {
namespace {

std::atomic<bool> device_is_default = false;

ge::DataType device_dtype(int dtype) {
  static const std::map<int, ge::DataType> kTypes = {{tf::DT_FLOAT, ge::DT_FLOAT},
                                                     {tf::DT_HALF, ge::DT_FLOAT16},
                                                     {tf::DT_BFLOAT16, ge::DT_BF16},
                                                     {tf::DT_DOUBLE, ge::DT_DOUBLE},
                                                     {tf::DT_BOOL, ge::DT_BOOL},
                                                     {tf::DT_INT8, ge::DT_INT8},
                                                     {tf::DT_INT16, ge::DT_INT16},
                                                     {tf::DT_INT32, ge::DT_INT32},
                                                     {tf::DT_INT64, ge::DT_INT64},
                                                     {tf::DT_UINT8, ge::DT_UINT8},
                                                     {tf::DT_UINT16, ge::DT_UINT16},
                                                     {tf::DT_UINT32, ge::DT_UINT32},
                                                     {tf::DT_UINT64, ge::DT_UINT64},
                                                     {tf::DT_COMPLEX64, ge::DT_COMPLEX64},
                                                     {tf::DT_COMPLEX128, ge::DT_COMPLEX128}};
  const auto found = kTypes.find(dtype);
  if (found == kTypes.end()) throw Error("the device has no {}", tf::DataTypeString(tf::DataType(dtype)));
  return found->second;
}

// An empty list does not show its members' type, so the definition is asked.
Attribute attribute_from(const std::string& kind, const tf::AttrValue& value) {
  const auto& list = value.list();
  if (kind == "bool") return Attribute(value.b());
  if (kind == "int") return Attribute(int64_t{value.i()});
  if (kind == "float") return Attribute(value.f());
  if (kind == "string") return Attribute(value.s().c_str());
  if (kind == "type") return Attribute(int64_t{device_dtype(value.type())});
  if (kind == "list(bool)") return Attribute(std::vector<bool>(list.b().begin(), list.b().end()));
  if (kind == "list(int)") return Attribute(std::vector<int64_t>(list.i().begin(), list.i().end()));
  if (kind == "list(float)") return Attribute(std::vector<float>(list.f().begin(), list.f().end()));
  if (kind != "list(type)") return {};
  std::vector<int64_t> dtypes;
  for (const int dtype : list.type()) dtypes.push_back(device_dtype(dtype));
  return Attribute(dtypes);
}

FrameworkModel model_of(const tf::NodeDef& original, const tf::OpKernel& kernel) {
  FrameworkModel model{domi::TENSORFLOW};
  FrameworkModel::Node& node = model.nodes.emplace_back(original.name(), original.op());
  for (int i = 0; i < kernel.num_inputs(); ++i)
    model.inputs.push_back({node.inputs.emplace_back(fmt::format("input {}", i)), undeclared()});
  for (int i = 0; i < kernel.num_outputs(); ++i)
    model.outputs.push_back(node.outputs.emplace_back(fmt::format("output {}", i)));
  const tf::OpDef* definition = nullptr;
  Run::check(tf::OpRegistry::Global()->LookUpOpDef(original.op(), &definition));
  for (const auto& attribute : definition->attr()) {
    if (const auto given = original.attr().find(attribute.name()); given != original.attr().end())
      node.attributes[attribute.name().c_str()] = attribute_from(attribute.type(), given->second);
  }
  return model;
}

TensorView view_of(const tf::Tensor& tensor) {
  if (tensor.dims() > int{gert::Shape::kMaxDimNum})
    throw Error("a tensor has rank {}, and the most is {}", tensor.dims(), gert::Shape::kMaxDimNum);
  gert::Shape shape;
  for (const auto& dim : tensor.shape()) shape.AppendDim(dim.size);
  return dense_view(tensor.data(), device_dtype(tensor.dtype()), shape);
}

class OperatorKernel : public tf::OpKernel {
 public:
  explicit OperatorKernel(tf::OpKernelConstruction* context) : OpKernel(context) {
    attempt(*context, [&] {
      tf::NodeDef original;
      if (!original.ParseFromString(tf::GetNodeAttrString(def(), "node"))) throw Error("it holds no node");
      graph_.emplace(describe_model(model_of(original, *this)));
    });
  }

  void Compute(tf::OpKernelContext* context) override {
    attempt(*context, [&] {
      std::vector<TensorView> inputs;
      for (int i = 0; i < num_inputs(); ++i) inputs.push_back(view_of(context->input(i)));
      const std::vector<OwnedTensor> results = graph_->run(inputs);
      for (int i = 0; i < num_outputs(); ++i) {
        const TensorView& result = results[i].view;
        const tf::TensorShape shape(absl::MakeSpan(&result.shape[0], result.shape.GetDimNum()));
        const TensorView output = view_of(Run{*this, *context}.output(i, shape));
        if (output.dtype != result.dtype) {
          throw Error("output {} is {} in TensorFlow, and the operator makes {}", i, name_of(output.dtype),
                      name_of(result.dtype));
        }
        copy_view(output, result);
      }
    });
  }

 private:
  std::optional<CompiledGraph> graph_;
};

REGISTER_OP("BelayOperator")
    .Input("inputs: Tin")
    .Output("outputs: Tout")
    .Attr("Tin: list(type) >= 0")
    .Attr("Tout: list(type) >= 0")
    .Attr("node: string")
    .SetShapeFn(tf::shape_inference::UnknownShape);
REGISTER_KERNEL_BUILDER(Name("BelayOperator").Device(tf::DEVICE_CPU), OperatorKernel);

// It comes before placement, which would refuse a node that TensorFlow has no kernel for.
class DevicePass : public tf::GraphOptimizationPass {
 public:
  absl::Status Run(const tf::GraphOptimizationPassOptions& options) override {
    if (options.graph == nullptr || !wants_device(options.session_options)) return absl::OkStatus();
    try {
      load_parser_plugins(domi::TENSORFLOW);
      tf::Graph& graph = **options.graph;
      for (tf::Node* node : std::vector<tf::Node*>(graph.op_nodes().begin(), graph.op_nodes().end())) {
        if (find_parser_plugin(domi::TENSORFLOW, node->type_string().c_str())) replace(graph, *node);
      }
      return absl::OkStatus();
    } catch (const std::exception& error) {
      return absl::InvalidArgumentError(error.what());
    }
  }

 private:
  static bool wants_device(const tf::SessionOptions* session) {
    if (device_is_default || session == nullptr) return device_is_default;
    return std::ranges::any_of(session->config.graph_options().rewrite_options().custom_optimizers(),
                               [](const auto& optimizer) { return optimizer.name() == "NpuOptimizer"; });
  }

  static void replace(tf::Graph& graph, tf::Node& node) {
    std::vector<tf::NodeBuilder::NodeOut> inputs(node.num_inputs());
    tf::NodeBuilder builder(node.name(), "BelayOperator");
    for (const tf::Edge* edge : node.in_edges()) {
      if (edge->IsControlEdge()) {
        builder.ControlInput(edge->src());
      } else {
        inputs[edge->dst_input()] = {edge->src(), edge->src_output()};
      }
    }
    tf::Node* replacement = nullptr;
    tf_adapter::Run::check(builder.Input(inputs)
                               .Attr("Tout", node.output_types())
                               .Attr("node", node.def().SerializeAsString())
                               .Finalize(&graph, &replacement));
    for (const tf::Edge* edge : node.out_edges())
      graph.AddEdge(replacement, edge->src_output(), edge->dst(), edge->dst_input());
    graph.RemoveNode(&node);
  }
};

REGISTER_OPTIMIZATION(tf::OptimizationPassRegistry::PRE_PLACEMENT, 50, DevicePass);

}  // namespace
}  // namespace belay::tf_adapter

extern "C" int belay_make_device_default() {
  belay::tf_adapter::device_is_default = true;
  return 0;
}
