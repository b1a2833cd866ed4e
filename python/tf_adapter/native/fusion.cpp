// The graph pass that names collectives for pairing, and merges AllReduces.

#include <set>

#include "kernel.h"
#include "tensorflow/core/common_runtime/optimization_registry.h"
#include "tensorflow/core/graph/algorithm.h"
#include "tensorflow/core/graph/node_builder.h"

namespace belay::tf_adapter {
namespace {

using Nodes = std::vector<tf::Node*>;
using NodeSet = std::set<const tf::Node*>;

// The same on every rank that has the same graph.
Nodes in_order(const tf::Graph& graph) {
  Nodes nodes;
  tf::GetReversePostOrder(graph, &nodes, tf::NodeComparatorName());
  return nodes;
}

template <class Predicate>
bool has_input(const tf::Node* node, const Predicate& predicate) {
  return std::any_of(node->in_edges().begin(), node->in_edges().end(), predicate);
}

// What AllReduces must share to be merged. Empty for any other node.
std::string fusion_key(const tf::Node* node) {
  if (node->type_string() != "HcomAllReduce") return {};
  const auto value = [&](const char* name) { return node->attrs().Find(name); };
  if (!value("fusion") || !value("fusion_id") || (value("fusion")->i() != 1 && value("fusion")->i() != 2))
    return {};
  return fmt::format("{} {} {} {} {}", value("fusion")->i(), value("fusion_id")->i(),
                     static_cast<int>(value("T")->type()), value("reduction")->s(), value("group")->s());
}

// Splits the candidates into sets whose members do not need each other. A control edge straight from one to
// another does not count: tf.function chains all stateful operations that way.
std::vector<Nodes> independent_sets(const tf::Graph& graph, const std::string& key) {
  std::vector<Nodes> sets(1);
  NodeSet members, later, conditional;
  for (tf::Node* node : in_order(graph)) {
    if (node->IsControlFlow() ||
        has_input(node, [&](const tf::Edge* edge) { return conditional.contains(edge->src()); })) {
      conditional.insert(node);
    }
    const bool is_candidate = !conditional.contains(node) && fusion_key(node) == key;
    const bool needs_members = has_input(node, [&](const tf::Edge* edge) {
      return later.contains(edge->src()) ||
             (members.contains(edge->src()) && !(is_candidate && edge->IsControlEdge()));
    });
    if (!is_candidate) {
      if (needs_members) later.insert(node);
      continue;
    }
    if (needs_members) {
      sets.emplace_back();
      members.clear();
      later.clear();
    }
    sets.back().push_back(node);
    members.insert(node);
  }
  return sets;
}

// Each member becomes an Identity of the same name, so that whatever fetches it still can.
absl::Status fuse(tf::Graph& graph, const Nodes& members) {
  const NodeSet is_member(members.begin(), members.end());
  tf::NodeBuilder builder(members[0]->name() + "/fused", "BelayFusedAllReduce");
  std::vector<tf::NodeBuilder::NodeOut> inputs;
  for (const tf::Node* member : members) {
    for (const tf::Edge* edge : member->in_edges()) {
      if (!edge->IsControlEdge()) {
        inputs.emplace_back(edge->src(), edge->src_output());
      } else if (!is_member.contains(edge->src())) {
        builder.ControlInput(edge->src());
      }
    }
  }
  builder.Input(inputs).Device(members[0]->requested_device());
  for (const char* name : {"group", "reduction", kPairsByName})
    builder.Attr(name, *members[0]->attrs().Find(name));
  tf::Node* fused = nullptr;
  TF_RETURN_IF_ERROR(builder.Finalize(&graph, &fused));

  for (size_t i = 0; i < members.size(); ++i) {
    tf::Node* result = nullptr;
    TF_RETURN_IF_ERROR(tf::NodeBuilder(members[i]->name(), "Identity")
                           .Input(fused, static_cast<int>(i))
                           .Finalize(&graph, &result));
    const std::vector<const tf::Edge*> uses(members[i]->out_edges().begin(), members[i]->out_edges().end());
    for (const tf::Edge* edge : uses) {
      if (!is_member.contains(edge->dst()))
        graph.AddEdge(result, edge->src_output(), edge->dst(), edge->dst_input());
    }
    graph.RemoveNode(members[i]);
  }
  return absl::OkStatus();
}

class HcomPass : public tf::GraphOptimizationPass {
 public:
  absl::Status Run(const tf::GraphOptimizationPassOptions& options) override {
    if (options.graph == nullptr) return absl::OkStatus();
    tf::Graph& graph = **options.graph;
    Nodes collectives;
    std::set<std::string> keys;
    for (tf::Node* node : graph.op_nodes()) {
      if (node->type_string().starts_with("Hcom")) collectives.push_back(node);
      keys.insert(fusion_key(node));
    }
    if (collectives.size() < 2) return absl::OkStatus();
    for (tf::Node* node : collectives) node->AddAttr(kPairsByName, true);
    // A session's graph is pruned to its fetches only later, and fusing would tie unfetched collectives in.
    if (!options.is_function_graph) return absl::OkStatus();
    keys.erase("");
    for (const std::string& key : keys) {
      for (const Nodes& members : independent_sets(graph, key)) {
        if (members.size() > 1) TF_RETURN_IF_ERROR(fuse(graph, members));
      }
    }
    return absl::OkStatus();
  }
};

// After function calls have been inlined.
REGISTER_OPTIMIZATION(tf::OptimizationPassRegistry::PRE_PLACEMENT, 20, HcomPass);

}  // namespace
}  // namespace belay::tf_adapter
