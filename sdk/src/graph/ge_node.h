#pragma once

// What lies behind the ge::Operator and ge::Graph handles.

#include <optional>
#include <string>

#include "belay/graph/description.h"
#include "graph/graph.h"

namespace belay {

struct GeNode {
  // One tensor of a port.
  struct Slot {
    ge::AscendString port;
    ge::AscendString name;
    std::optional<ge::TensorDesc> desc;
    std::shared_ptr<GeNode> source;  // For an input that is connected.
    uint32_t source_output = 0;
  };
  using Slots = std::vector<Slot>;

  ~GeNode();

  ge::AscendString name;
  OperatorDefinition prototype;
  std::vector<std::pair<size_t, ge::AscendString>> symbols;  // Input ports, and the names of their dtypes.
  Slots inputs;
  Slots outputs;
  std::vector<std::shared_ptr<GeNode>> after;
  std::vector<std::weak_ptr<GeNode>> readers;
  std::map<ge::AscendString, Attribute> attributes;
  std::map<ge::AscendString, ge::Tensor> tensors;
  std::string mistake;  // The first that was made in building it.
};

struct GeGraph {
  ge::AscendString name;
  std::vector<std::shared_ptr<GeNode>> inputs;
  std::vector<std::pair<std::shared_ptr<GeNode>, size_t>> outputs;
  std::vector<std::shared_ptr<GeNode>> targets;
  std::vector<std::shared_ptr<GeNode>> others;
};

// Throws an Error for a mistake that was made in building the graph.
GraphDescription describe_graph(const GeGraph& graph);

// Throws an Error that calls the tensor `subject` if it holds fewer bytes than its shape needs.
TensorView view_of_tensor(const ge::Tensor& tensor, std::string_view subject);
TensorView view_of_desc(const ge::TensorDesc& desc);

}  // namespace belay
