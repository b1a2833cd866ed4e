#pragma once

#include <iosfwd>

#include "belay/graph/description.h"

namespace belay {

// A dense tensor in device memory, which lasts as long as any copy of `owner`.
struct OwnedTensor {
  TensorView view;
  std::shared_ptr<void> owner;
};

// A graph that is ready to run any number of times, from any thread, one run at a time. A node is inferred
// and tiled again only when the shapes or dtypes that reach it change, and a tensor's memory goes back for
// reuse as soon as its last reader has run. Errors are thrown, and name the node and the port.
class CompiledGraph {
 public:
  // Refuses cycles, unconnected inputs, and operators or ports that do not exist.
  explicit CompiledGraph(GraphDescription description);
  ~CompiledGraph();

  // What the outputs would be for such inputs, whose data is not read. Dimensions may be unknown. Without
  // inputs, it takes what the Data nodes declare.
  std::vector<TensorView> infer(const std::vector<TensorView>& inputs = {});

  // Runs after the work queued on the aclrtStream, and returns when the outputs are complete.
  std::vector<OwnedTensor> run(const std::vector<TensorView>& inputs, void* stream = nullptr);

  // For Graphviz, with the dtypes and shapes last seen.
  void write_dot(std::ostream& out) const;

  // How many times a node has been inferred and planned.
  uint64_t plans_made() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace belay
