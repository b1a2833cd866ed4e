#include "graph/values.h"

#include <algorithm>

namespace belay {
namespace {

bool are_alike(const TensorView& a, const TensorView& b) {
  return a.dtype == b.dtype && a.format == b.format && a.shape == b.shape &&
         a.stored_shape() == b.stored_shape();
}

}  // namespace

void Values::Value::show(TensorView& view) const {
  view = *form;
  view.data = data;
}

void Values::Value::note(const TensorView& view, std::span<const Form> candidates) {
  data = view.data;
  const auto fits = [&](const Form& known) {
    return known && are_alike(*known, view) && known->strides == view.strides;
  };
  if (fits(form)) return;
  if (const auto found = std::ranges::find_if(candidates, fits); found != candidates.end()) {
    form = *found;
    return;
  }
  TensorView made = view;
  made.host_copy = nullptr;
  made.origin = nullptr;
  form = std::make_shared<const TensorView>(std::move(made));
}

Values::Values(const Schedule& schedule)
    : schedule_(schedule), owners_(schedule.value_count), last_inputs_(schedule.input_count) {
  values_.reserve(schedule.value_count);
  Value latest;
  for (const ScheduledNode& node : schedule.nodes) {
    for (const GraphNode::Output& output : node.outputs) {
      latest.note(output.declared);
      values_.push_back(latest);
    }
  }
}

TensorView Values::view(GraphValue at) const {
  TensorView view;
  values_[schedule_.index_of(at)].show(view);
  return view;
}

void Values::set(GraphValue at, OwnedTensor tensor) {
  values_[schedule_.index_of(at)].note(tensor.view);
  owner(at) = std::move(tensor.owner);
}

Values::Loan::Loan(Values& values, ScheduledNode& node) : values_(values), node_(node) {
  values.spare_inputs_.resize(node.inputs.size());
  values.spare_outputs_.resize(node.outputs.size());
  for (size_t i = 0; i < node.inputs.size(); ++i) {
    const Value& given = values.values_[values.schedule_.index_of(node.inputs[i])];
    given.show(values.spare_inputs_[i]);
    if (Form& last = values.last_inputs_[node.first_input + i]; last != given.form) {
      inputs_changed_ |= !last || !are_alike(*last, *given.form);
      last = given.form;
    }
  }
  for (size_t i = 0; i < node.outputs.size(); ++i)
    values.values_[node.first_output + i].show(values.spare_outputs_[i]);
  swap_tensors();
}

Values::Loan::~Loan() {
  swap_tensors();
  const auto inputs = std::span(values_.last_inputs_).subspan(node_.first_input, node_.inputs.size());
  for (size_t i = 0; i < node_.outputs.size(); ++i)
    values_.values_[node_.first_output + i].note(values_.spare_outputs_[i], inputs);
}

void Values::Loan::swap_tensors() {
  node_.call.inputs.tensors.swap(values_.spare_inputs_);
  node_.call.outputs.tensors.swap(values_.spare_outputs_);
}

}  // namespace belay
