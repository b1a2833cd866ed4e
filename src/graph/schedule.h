#pragma once

// A description, checked and put into an order in which it can run.

#include <string>

#include "belay/graph/description.h"
#include "graph/custom_op.h"
#include "operator/target.h"

namespace belay {

struct ScheduledNode {
  enum class Kind : uint8_t { Data, Const, Operator, Custom };

  Kind kind;
  ge::AscendString type_name;
  ge::AscendString name;
  const OperatorType* type = nullptr;
  std::shared_ptr<ge::BaseCustomOp> custom;

  // In the order of the definition's ports. Values count nodes in the schedule.
  std::vector<GraphValue> inputs;
  std::vector<GraphNode::Output> outputs;
  // Of all nodes' inputs, and of all their outputs, how many come before its own.
  uint32_t first_input = 0, first_output = 0;
  // Its ports' counts and its attributes. It has tensors only while it runs.
  OperatorCall call;
  // Values that no later node reads, and that are not outputs of the graph.
  std::vector<GraphValue> last_uses;
};

struct Schedule {
  explicit Schedule(GraphDescription description);

  size_t index_of(GraphValue value) const { return nodes[value.node].first_output + value.output; }

  ge::AscendString name;
  uint32_t input_count = 0, value_count = 0;  // Over all nodes.
  std::vector<ScheduledNode> nodes;
  std::vector<uint32_t> inputs;
  std::vector<GraphValue> outputs;

 private:
  void add(GraphNode node, const std::vector<uint32_t>& place_of);
  const OperatorType& custom_type(const GraphNode& node);
  void find_last_uses();

  // Custom operators have no OpDef, so they are described here.
  std::map<ge::AscendString, OperatorType> custom_types_;
};

}  // namespace belay
