#pragma once

#include "graph/operator.h"

namespace belay {
struct GeGraph;
}

namespace ge {

// A handle: copies share the graph. Its nodes are those that its outputs and targets depend on. If it names
// neither, they are all that it was given or can reach, and what nothing reads is an output.
class Graph {
 public:
  explicit Graph(const belay::NameText& name = "");

  Graph& SetInputs(const std::vector<Operator>& inputs);
  Graph& SetOutputs(const std::vector<Operator>& outputs);
  // An empty list of indices means all of the operator's outputs.
  Graph& SetOutputs(const std::vector<std::pair<Operator, std::vector<size_t>>>& output_indexs);
  Graph& SetOutputs(const std::vector<std::pair<Operator, AscendString>>& outputs);
  Graph& SetOutputs(std::initializer_list<Operator> outputs) {
    return SetOutputs(std::vector<Operator>(outputs));
  }
  Graph& SetTargets(const std::vector<Operator>& targets);
  graphStatus AddOp(const Operator& op);
  bool IsValid() const;
  graphStatus GetName(AscendString& name) const;

  const belay::GeGraph& graph() const { return *graph_; }

 private:
  std::shared_ptr<belay::GeGraph> graph_;
};

}  // namespace ge
