#pragma once

// A graph as plain data. ge::Graph and the frameworks' converters all come down to this.

#include "belay/operator/call.h"
#include "belay/operator/definition.h"

namespace belay {

// One output tensor of a node. Nodes are counted in the description, and outputs across all of a node's
// ports.
struct GraphValue {
  uint32_t node;
  uint32_t output;
};

struct GraphNode {
  struct Input {
    ge::AscendString port;  // A dynamic port is named once for each of its tensors, in their order.
    GraphValue from;
  };
  struct Output {
    ge::AscendString port;
    // What the author says of it, used where no function infers more. For Const it holds the value.
    TensorView declared;
  };

  // An installed operator, a custom one, "Data" for an input of the graph, or "Const".
  ge::AscendString type;
  ge::AscendString name;
  std::vector<Input> inputs;
  std::vector<Output> outputs;
  std::map<ge::AscendString, Attribute> attributes;
  std::vector<uint32_t> after;  // Nodes that must run first, although it reads nothing of theirs.
};

struct GraphDescription {
  ge::AscendString name;
  std::vector<GraphNode> nodes;
  std::vector<uint32_t> inputs;  // Data nodes, in the order in which they are fed.
  std::vector<GraphValue> outputs;
};

// For an output of which nothing is known.
inline TensorView undeclared() {
  TensorView view;
  view.shape = {ge::UNKNOWN_DIM_NUM};
  return view;
}

}  // namespace belay
