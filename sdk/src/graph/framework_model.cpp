#include "framework_model.h"

#include <set>

#include "array_ops.h"
#include "ge_node.h"
#include "graph/operator_factory.h"
#include "parser_plugins.h"
#include "support/error.h"

namespace belay {
namespace {

// A node, and which of its outputs.
using Value = std::pair<std::shared_ptr<GeNode>, size_t>;
using Values = std::vector<Value>;

ge::TensorDesc desc_of(const TensorView& view) {
  const int64_t* const dims = &view.shape[0];
  return ge::TensorDesc(ge::Shape(std::vector(dims, dims + view.shape.GetDimNum())), view.format, view.dtype);
}

void connect(GeNode::Slot& input, const Value& value) {
  input.source = value.first;
  input.source_output = value.second;
}

// The node as a plugin is shown it.
ge::Operator source_operator(const FrameworkModel::Node& node) {
  ge::Operator source(node.name, node.type);
  source.DynamicInputRegister("x", node.inputs.size());
  source.DynamicOutputRegister("y", node.outputs.size());
  source.node()->attributes = node.attributes;
  return source;
}

// Has the plugin build a graph for the node, and puts `inputs` in the place of that graph's Data nodes.
Values expand(const ParserPlugin& plugin, const ge::Operator& op, const Values& inputs) {
  ge::Graph subgraph;
  if (plugin.expand(op, subgraph) != domi::SUCCESS) throw Error("its plugin's ParseOpToGraphFn failed");
  const auto resolve = [&](const Value& value) {
    if (value.first == nullptr || value.first->prototype.type != "Data") return value;
    const auto* given = value.first->attributes["index"].as<int64_t>();
    const int64_t index = given != nullptr ? *given : 0;
    if (index < 0 || index >= std::ssize(inputs))
      throw Error("its plugin reads input {}, and it has {}", index, inputs.size());
    return inputs[index];
  };
  std::set<GeNode*> readers;
  for (const auto& node : subgraph.graph().others) readers.insert(node.get());
  for (GeNode* reader : readers) {
    for (GeNode::Slot& input : reader->inputs) connect(input, resolve({input.source, input.source_output}));
  }
  Values outputs;
  for (const Value& output : subgraph.graph().outputs) outputs.push_back(resolve(output));
  return outputs;
}

// Other standard nodes may mean something else than the operator of their name, as Mod and Div do.
bool may_go_by_name(const FrameworkModel::Node& node, const std::string& name) {
  static const std::set<std::string> kAlike = {"Abs", "Add", "Mul", "Neg", "Relu", "Sqrt", "Sub"};
  return node.attributes.empty() && (!node.type.starts_with("ai.onnx") || kAlike.contains(name));
}

ParserPlugin plugin_for(domi::FrameworkType framework, const FrameworkModel::Node& node) {
  if (const ParserPlugin* plugin = find_parser_plugin(framework, node.type.c_str())) return *plugin;
  const std::string own_name = node.type.substr(node.type.rfind(':') + 1);
  if (may_go_by_name(node, own_name) && !ge::OperatorFactory::CreateOperator("", own_name).IsEmpty())
    return {own_name.c_str()};
  throw Error("no installed package has a plugin for it");
}

Values map_node(domi::FrameworkType framework, const FrameworkModel::Node& node, const Values& inputs) {
  const ParserPlugin plugin = plugin_for(framework, node);
  ge::Operator op = plugin.type == "PartitionedCall"
                        ? ge::Operator(node.name, plugin.type)
                        : ge::OperatorFactory::CreateOperator(node.name, plugin.type);
  if (op.IsEmpty()) throw Error("its plugin maps it to {}, which is not installed", plugin.type.GetString());
  if (plugin.set_attributes && plugin.set_attributes(source_operator(node), op) != domi::SUCCESS)
    throw Error("its plugin's ParseParamsByOperatorFn failed");
  if (plugin.expand) return expand(plugin, op, inputs);

  if (inputs.size() > op.GetInputsSize())
    throw Error("it has {} inputs, and {} has {}", inputs.size(), op.GetOpType(), op.GetInputsSize());
  for (size_t i = 0; i < inputs.size(); ++i) connect(op.node()->inputs[i], inputs[i]);
  Values outputs;
  for (size_t i = 0; i < op.GetOutputsSize(); ++i) outputs.emplace_back(op.node(), i);
  return outputs;
}

}  // namespace

GraphDescription describe_model(const FrameworkModel& model) {
  load_parser_plugins(model.framework);
  GeGraph graph{"model"};
  std::map<std::string, Value> values;
  const auto value_of = [&](const std::string& name) {
    const auto found = values.find(name);
    if (found == values.end()) throw Error("nothing makes the tensor '{}'", name);
    return found->second;
  };

  for (const auto& [name, view] : model.inputs) {
    ge::op::Data data(name);
    data.UpdateOutputDesc(0U, desc_of(view));
    values[name] = {graph.inputs.emplace_back(data.node()), 0};
  }
  for (const auto& [name, view] : model.constants) {
    const ge::Tensor value(desc_of(view), static_cast<const uint8_t*>(view.data), view.bytes());
    values[name] = {ge::op::Const(name).set_attr_value(value).node(), 0};
  }
  for (const FrameworkModel::Node& node : model.nodes) {
    try {
      Values inputs;
      for (const std::string& name : node.inputs) inputs.push_back(name.empty() ? Value() : value_of(name));
      const Values outputs = map_node(model.framework, node, inputs);
      if (outputs.size() < node.outputs.size())
        throw Error("it has {} outputs, and what it maps to has {}", node.outputs.size(), outputs.size());
      for (size_t i = 0; i < node.outputs.size(); ++i) values[node.outputs[i]] = outputs[i];
    } catch (const std::exception& error) {
      throw Error("{} node '{}': {}", node.type, node.name, error.what());
    }
  }
  for (const std::string& name : model.outputs) graph.outputs.push_back(value_of(name));
  return describe_graph(graph);
}

}  // namespace belay
