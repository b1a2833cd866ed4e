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
  // Its ports' counts and its attributes are filled in, and its tensors are not.
  OperatorCall call;
  // Values that no later node reads, and that are not outputs of the graph.
  std::vector<GraphValue> last_uses;
};

struct Schedule {
  explicit Schedule(GraphDescription description);

  ge::AscendString name;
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
