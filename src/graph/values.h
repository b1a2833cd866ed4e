#pragma once

#include <span>

#include "belay/graph/compiled_graph.h"
#include "graph/schedule.h"

namespace belay {

// The tensors that a schedule's nodes make, as they were last seen.
//
// A TensorView takes ten cache lines, which a large graph cannot afford for each port. So tensors that are
// alike share one, and only the node that is running has views of its own.
class Values {
 public:
  // Puts a node's tensors into its call. At its end the outputs, as they are then, become the node's values.
  class Loan {
   public:
    Loan(Values& values, ScheduledNode& node);
    Loan(const Loan&) = delete;
    ~Loan();

    // Whether they differ from those of the node's last loan in more than their addresses.
    bool inputs_changed() const { return inputs_changed_; }

   private:
    void swap_tensors();

    Values& values_;
    ScheduledNode& node_;
    bool inputs_changed_ = false;
  };

  // Each is at first what its node declares.
  explicit Values(const Schedule& schedule);

  TensorView view(GraphValue at) const;
  void set(GraphValue at, OwnedTensor tensor);

  // Null unless the value is alive, and the graph's own.
  std::shared_ptr<void>& owner(GraphValue at) { return owners_[schedule_.index_of(at)]; }
  std::span<std::shared_ptr<void>> owners_of(const ScheduledNode& node) {
    return std::span(owners_).subspan(node.first_output, node.outputs.size());
  }

 private:
  // A view whose address means nothing.
  using Form = std::shared_ptr<const TensorView>;

  struct Value {
    Form form;
    void* data = nullptr;

    void show(TensorView& view) const;
    // It shares one of the `candidates` if it can.
    void note(const TensorView& view, std::span<const Form> candidates = {});
  };

  const Schedule& schedule_;
  std::vector<Value> values_;
  std::vector<std::shared_ptr<void>> owners_;
  std::vector<Form> last_inputs_;
  std::vector<TensorView> spare_inputs_, spare_outputs_;
};

}  // namespace belay
