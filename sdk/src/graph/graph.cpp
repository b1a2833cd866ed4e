#include <algorithm>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "belay/operator/data_type.h"
#include "ge_node.h"
#include "operator/formats.h"
#include "operator/names.h"
#include "support/error.h"

namespace belay {
namespace {

using Nodes = std::vector<std::shared_ptr<GeNode>>;

Nodes nodes_of(const std::vector<ge::Operator>& operators) {
  Nodes nodes;
  for (const ge::Operator& op : operators) nodes.push_back(op.node());
  return nodes;
}

gert::Shape shape_of(const ge::Shape& dims) {
  if (dims.GetDimNum() > gert::Shape::kMaxDimNum)
    throw Error("a tensor has rank {}, and the most is {}", dims.GetDimNum(), gert::Shape::kMaxDimNum);
  gert::Shape shape;
  for (const int64_t dim : dims.GetDims()) shape.AppendDim(dim);
  return shape;
}

// Numbers the nodes that it is shown, and then those that they depend on.
class Numbering {
 public:
  uint32_t number(const std::shared_ptr<GeNode>& node) {
    if (node == nullptr) throw Error("the graph was given an empty Operator");
    const auto [place, is_new] = numbers_.emplace(node.get(), nodes_.size());
    if (is_new) nodes_.push_back(node.get());
    return place->second;
  }

  std::vector<GraphNode> describe_all() {
    std::vector<GraphNode> described;
    while (described.size() < nodes_.size()) described.push_back(describe(*nodes_[described.size()]));
    return described;
  }

 private:
  GraphNode describe(const GeNode& node) {
    GraphNode described{.type = node.prototype.type, .name = node.name, .attributes = node.attributes};
    const auto subject = [&] { return fmt::format("{} node '{}'", described.type, node.name); };
    if (!node.mistake.empty()) throw Error("{}: {}", subject(), node.mistake);
    for (const GeNode::Slot& input : node.inputs) {
      if (input.source) described.inputs.push_back({input.port, {number(input.source), input.source_output}});
      if (!input.source && input.name != input.port)
        throw Error("{}: the input {} is not connected", subject(), input.name);
    }
    for (const auto& earlier : node.after) described.after.push_back(number(earlier));
    for (const GeNode::Slot& output : node.outputs) {
      described.outputs.push_back({output.port, output.desc ? view_of_desc(*output.desc) : undeclared()});
    }
    if (described.outputs.empty()) return described;

    TensorView& first = described.outputs[0].declared;
    if (described.type == "Data" && !node.inputs.empty() && node.inputs[0].desc)
      first = view_of_desc(*node.inputs[0].desc);
    if (node.tensors.contains("value")) {
      const TensorView value = view_of_tensor(node.tensors.at("value"), "the value of " + subject());
      const TensorView copy = host_view(value.data, value.dtype, value.stored_shape());
      first = value;
      first.data = copy.data;
      first.host_copy = copy.host_copy;
    }
    return described;
  }

  std::unordered_map<const GeNode*, uint32_t> numbers_;
  std::vector<const GeNode*> nodes_;
};

std::vector<GraphValue> unread_values(const std::vector<GraphNode>& nodes) {
  std::set<std::pair<uint32_t, uint32_t>> read;
  for (const GraphNode& node : nodes) {
    for (const GraphNode::Input& input : node.inputs) read.emplace(input.from.node, input.from.output);
  }
  std::vector<GraphValue> unread;
  for (uint32_t node = 0; node < nodes.size(); ++node) {
    for (uint32_t output = 0; output < nodes[node].outputs.size(); ++output) {
      if (!read.contains({node, output})) unread.push_back({node, output});
    }
  }
  return unread;
}

}  // namespace

TensorView view_of_desc(const ge::TensorDesc& desc) {
  const bool plain = is_plain(desc.GetFormat());
  TensorView view =
      dense_view(nullptr, desc.GetDataType(), shape_of(plain ? desc.GetShape() : desc.GetOriginShape()));
  view.format = desc.GetFormat();
  view.blocks = shape_of(desc.GetShape());
  return view;
}

TensorView view_of_tensor(const ge::Tensor& tensor, std::string_view subject) {
  TensorView view = view_of_desc(tensor.GetTensorDesc());
  view.data = const_cast<uint8_t*>(tensor.GetData());
  if (tensor.GetSize() < view.bytes()) {
    throw Error("{} holds {} bytes, and its {} elements of {} need {}", subject, tensor.GetSize(),
                view.stored_shape().GetShapeSize(), name_of(view.dtype), view.bytes());
  }
  return view;
}

GraphDescription describe_graph(const GeGraph& graph) {
  Numbering numbering;
  GraphDescription description{graph.name};
  for (const auto& input : graph.inputs) {
    // Programs list their constants among the inputs too, to have them reached.
    const uint32_t number = numbering.number(input);
    if (input->prototype.type == "Data") description.inputs.push_back(number);
  }
  for (const auto& [node, output] : graph.outputs)
    description.outputs.push_back({numbering.number(node), static_cast<uint32_t>(output)});
  const bool names_no_ends = graph.outputs.empty() && graph.targets.empty();
  for (const auto& node : names_no_ends ? graph.others : graph.targets) numbering.number(node);
  description.nodes = numbering.describe_all();
  if (names_no_ends) description.outputs = unread_values(description.nodes);

  // Their `index` attributes order the inputs, if they tell all of them apart.
  std::map<int64_t, uint32_t> by_index;
  for (const uint32_t input : description.inputs) {
    if (const auto* index = description.nodes[input].attributes["index"].as<int64_t>())
      by_index.emplace(*index, input);
  }
  if (by_index.size() == description.inputs.size()) {
    std::ranges::transform(by_index, description.inputs.begin(),
                           [](const auto& entry) { return entry.second; });
  }
  return description;
}

}  // namespace belay

namespace ge {

Graph::Graph(const belay::NameText& name) : graph_(std::make_shared<belay::GeGraph>(belay::GeGraph{name})) {}

Graph& Graph::SetInputs(const std::vector<Operator>& inputs) {
  graph_->inputs = belay::nodes_of(inputs);
  // Holds on to what reads them, in case no outputs are named before the program's handles go.
  belay::Nodes reached = graph_->inputs;
  std::unordered_set<const belay::GeNode*> seen;
  for (size_t next = 0; next < reached.size(); ++next) {
    if (reached[next] == nullptr) continue;
    for (const auto& weak : reached[next]->readers) {
      if (auto reader = weak.lock(); reader && seen.insert(reader.get()).second)
        reached.push_back(std::move(reader));
    }
  }
  std::ranges::move(reached, std::back_inserter(graph_->others));
  return *this;
}

Graph& Graph::SetOutputs(const std::vector<std::pair<Operator, std::vector<size_t>>>& output_indexs) {
  graph_->outputs.clear();
  for (const auto& [op, indices] : output_indexs) {
    for (const size_t index : indices) graph_->outputs.emplace_back(op.node(), index);
    for (size_t i = 0; indices.empty() && i < op.GetOutputsSize(); ++i)
      graph_->outputs.emplace_back(op.node(), i);
    if (op.GetOutputsSize() == 0) graph_->targets.push_back(op.node());
  }
  return *this;
}

Graph& Graph::SetOutputs(const std::vector<Operator>& outputs) {
  std::vector<std::pair<Operator, std::vector<size_t>>> whole;
  for (const Operator& op : outputs) whole.emplace_back(op, std::vector<size_t>());
  return SetOutputs(whole);
}

Graph& Graph::SetOutputs(const std::vector<std::pair<Operator, AscendString>>& outputs) {
  graph_->outputs.clear();
  for (const auto& [op, name] : outputs) {
    size_t index = 0;
    while (index < op.GetOutputsSize() && op.node()->outputs[index].name != name) ++index;
    graph_->outputs.emplace_back(op.node(), index);
  }
  return *this;
}

Graph& Graph::SetTargets(const std::vector<Operator>& targets) {
  graph_->targets = belay::nodes_of(targets);
  return *this;
}

graphStatus Graph::AddOp(const Operator& op) {
  if (op.IsEmpty()) return GRAPH_FAILED;
  graph_->others.push_back(op.node());
  return GRAPH_SUCCESS;
}

bool Graph::IsValid() const { return !graph_->inputs.empty(); }

graphStatus Graph::GetName(AscendString& name) const {
  name = graph_->name;
  return GRAPH_SUCCESS;
}

}  // namespace ge
