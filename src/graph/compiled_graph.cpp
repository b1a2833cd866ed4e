#include "belay/graph/compiled_graph.h"

#include <algorithm>
#include <ostream>

#include "belay/operator/data_type.h"
#include "graph/custom_call.h"
#include "graph/values.h"
#include "op_common/log/log.h"
#include "op_common/op_host/util/shape_util.h"
#include "operator/device_buffer.h"
#include "operator/names.h"
#include "runtime/context.h"

namespace belay {
namespace {

using Kind = ScheduledNode::Kind;

constexpr size_t kPrefetchedNodes = 4;

std::string describe(const TensorView& tensor) {
  return name_of(tensor.dtype) + Ops::Base::ToString(tensor.shape);
}

bool is_allowed_by(const TensorView& declared, const TensorView& fed) {
  if (declared.dtype != ge::DT_UNDEFINED && declared.dtype != fed.dtype) return false;
  if (Ops::Base::IsUnknownRank(declared.shape)) return true;
  const auto fits = [](int64_t wanted, int64_t given) {
    return wanted == ge::UNKNOWN_DIM || wanted == given;
  };
  const auto dims = [](const TensorView& tensor) {
    return std::span(&tensor.shape[0], tensor.shape.GetDimNum());
  };
  return std::ranges::equal(dims(declared), dims(fed), fits);
}

std::shared_ptr<void> allocate_for(TensorView& tensor, int device, Contents contents) {
  std::shared_ptr<void> owner = allocate_buffer(device, tensor.bytes(), contents);
  tensor.data = owner.get();
  return owner;
}

OwnedTensor device_copy(const TensorView& source, int device) {
  OwnedTensor copy{dense_view(nullptr, source.dtype, source.shape)};
  copy.view.format = source.format;
  copy.view.blocks = source.blocks;
  copy.owner = allocate_for(copy.view, device, Contents::Anything);
  copy_view(copy.view, source);
  return copy;
}

std::string dot_string(std::string_view text) {
  std::string escaped = "\"";
  for (const char c : text)
    escaped += c == '\n' ? "\\n" : c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
  return escaped + '"';
}

}  // namespace

struct CompiledGraph::State {
  // What a node keeps from one run to the next.
  struct Running {
    std::optional<CallPlan> plan;
    bool reads_changing_values = false;
  };

  explicit State(GraphDescription description)
      : schedule(std::move(description)),
        values(schedule),
        running(schedule.nodes.size()),
        in_place(schedule.value_count) {
    for (size_t at = 0; at < running.size(); ++at)
      if (schedule.nodes[at].kind == Kind::Operator) study_ports(schedule.nodes[at], running[at]);
  }

  static void declare_outputs(ScheduledNode& node) {
    for (size_t i = 0; i < node.outputs.size(); ++i) node.call.outputs.tensors[i] = node.outputs[i].declared;
  }

  void study_ports(const ScheduledNode& node, Running& state) {
    const std::vector<PortDefinition>& ports = node.type->target().inputs;
    for (size_t port = 0, input = 0; port < ports.size(); ++port) {
      size_t output =
          std::ranges::find(node.outputs, ports[port].name, &GraphNode::Output::port) - node.outputs.begin();
      for (const size_t end = input + node.call.inputs.count_at(port); input < end; ++input, ++output) {
        state.reads_changing_values |=
            ports[port].value_is_needed && schedule.nodes[node.inputs[input].node].kind != Kind::Const;
        if (output < node.outputs.size() && node.outputs[output].port == ports[port].name)
          in_place[node.first_output + output] = input;
      }
    }
  }

  void check_inputs(const std::vector<TensorView>& inputs) const {
    if (inputs.size() != schedule.inputs.size()) {
      throw Error("the graph '{}' has {} inputs, and was given {}", schedule.name, schedule.inputs.size(),
                  inputs.size());
    }
    for (size_t i = 0; i < inputs.size(); ++i) {
      const ScheduledNode& data = schedule.nodes[schedule.inputs[i]];
      if (is_allowed_by(data.outputs[0].declared, inputs[i])) continue;
      throw Error("Data node '{}' is {}, and input {} is {}", data.name, describe(data.outputs[0].declared),
                  i, describe(inputs[i]));
    }
  }

  void run_operator(ScheduledNode& node, Running& state) {
    const Values::Loan loan(values, node);
    if (loan.inputs_changed() || !state.plan || state.reads_changing_values || state.plan->reshapes_outputs) {
      state.plan.reset();
      declare_outputs(node);
      infer_outputs(*node.type, node.call);
      state.plan = plan_call(*node.type, node.call);
      ++plans_made;
    }
    const std::span owners = values.owners_of(node);
    for (size_t i = 0; i < owners.size(); ++i) {
      TensorView& output = node.call.outputs.tensors[i];
      if (const std::optional<uint32_t> input = in_place[node.first_output + i]) {
        output.data = node.call.inputs.tensors[*input].data;
        owners[i] = values.owner(node.inputs[*input]);
      } else {
        // A fused function writes every element, and only kernels are checked for those that they miss.
        owners[i] = allocate_for(output, device, state.plan->fused ? Contents::Anything : Contents::Poison);
      }
    }
    const uint64_t wanted = state.plan->workspace_bytes;
    if (wanted != 0 && wanted != workspace_bytes) {
      workspace = allocate_buffer(device, wanted);
      workspace_bytes = wanted;
    }
    run_call(*state.plan, node.call, wanted != 0 ? workspace.get() : nullptr);
  }

  void run_custom(ScheduledNode& node, void* stream) {
    const Values::Loan loan(values, node);
    const std::span owners = values.owners_of(node);
    execute_custom(node, owners, stream);
    for (size_t i = 0; i < owners.size(); ++i) {
      for (size_t input = 0; input < node.inputs.size(); ++input) {
        if (node.call.inputs.tensors[input].data == node.call.outputs.tensors[i].data)
          owners[i] = values.owner(node.inputs[input]);
      }
    }
  }

  // A large graph's own records do not fit the nearer caches, and would hold up a small operator.
  void prefetch(size_t at) const {
    if (at >= running.size()) return;
    const ScheduledNode& node = schedule.nodes[at];
    const auto fetch = [](const auto*... places) { (__builtin_prefetch(places), ...); };
    fetch(node.inputs.data(), node.last_uses.data(), node.call.inputs.counts.data(),
          node.call.outputs.counts.data());
  }

  void run_node(uint32_t at, void* stream) {
    prefetch(at + kPrefetchedNodes);
    ScheduledNode& node = schedule.nodes[at];
    if (node.kind == Kind::Operator) run_operator(node, running[at]);
    if (node.kind == Kind::Custom) run_custom(node, stream);
    if (node.kind == Kind::Const && !values.owner({at, 0}))
      values.set({at, 0}, device_copy(node.outputs[0].declared, device));
    for (const GraphValue dead : node.last_uses) values.owner(dead).reset();
  }

  void release_all_but_constants() {
    for (const ScheduledNode& node : schedule.nodes) {
      if (node.kind != Kind::Const) std::ranges::fill(values.owners_of(node), nullptr);
    }
  }

  std::mutex mutex;
  Schedule schedule;
  Values values;
  std::vector<Running> running;
  std::vector<std::optional<uint32_t>> in_place;  // For each value, the input of its node that it is.
  int device = 0;
  DeviceBuffer workspace;
  uint64_t workspace_bytes = 0;
  uint64_t plans_made = 0;
};

CompiledGraph::CompiledGraph(GraphDescription description)
    : state_(std::make_unique<State>(std::move(description))) {}

CompiledGraph::~CompiledGraph() = default;

std::vector<TensorView> CompiledGraph::infer(const std::vector<TensorView>& inputs) {
  State& state = *state_;
  const std::lock_guard lock(state.mutex);
  if (!inputs.empty()) state.check_inputs(inputs);
  for (size_t i = 0; i < state.schedule.inputs.size(); ++i) {
    const uint32_t data = state.schedule.inputs[i];
    TensorView view = inputs.empty() ? state.schedule.nodes[data].outputs[0].declared : inputs[i];
    view.data = nullptr;
    state.values.set({data, 0}, {view});
  }
  for (size_t at = 0; at < state.running.size(); ++at) {
    ScheduledNode& node = state.schedule.nodes[at];
    if (node.type == nullptr) continue;
    state.running[at].plan.reset();
    const Values::Loan loan(state.values, node);
    State::declare_outputs(node);
    node.kind == Kind::Custom ? infer_custom(node) : infer_outputs(*node.type, node.call);
  }
  std::vector<TensorView> outputs;
  for (const GraphValue output : state.schedule.outputs) outputs.push_back(state.values.view(output));
  return outputs;
}

std::vector<OwnedTensor> CompiledGraph::run(const std::vector<TensorView>& inputs, void* stream) {
  State& state = *state_;
  const std::lock_guard lock(state.mutex);
  state.check_inputs(inputs);
  const std::shared_ptr<Stream> queue = find_stream(stream);
  queue->synchronize();
  state.device = queue->device();

  std::vector<OwnedTensor> outputs;
  try {
    for (size_t i = 0; i < inputs.size(); ++i) {
      const bool is_usable = inputs[i].is_dense() && find_allocation(inputs[i].data);
      state.values.set({state.schedule.inputs[i], 0},
                       is_usable ? OwnedTensor{inputs[i]} : device_copy(inputs[i], state.device));
    }
    for (uint32_t at = 0; at < state.running.size(); ++at) state.run_node(at, stream);
  } catch (...) {
    state.release_all_but_constants();
    throw;
  }
  for (const GraphValue output : state.schedule.outputs) {
    // The caller may change what it gets, so it gets neither its own input nor a constant, nor one tensor
    // twice.
    const bool is_fresh = state.values.owner(output) && state.schedule.nodes[output.node].kind != Kind::Const;
    outputs.push_back(is_fresh ? OwnedTensor{state.values.view(output), std::move(state.values.owner(output))}
                               : device_copy(state.values.view(output), state.device));
  }
  return outputs;
}

void CompiledGraph::write_dot(std::ostream& out) const {
  State& state = *state_;
  const std::lock_guard lock(state.mutex);
  const Schedule& schedule = state.schedule;
  const auto write_edge = [&](GraphValue from, const std::string& to) {
    out << fmt::format("  n{} -> {} [label={}];\n", from.node, to,
                       dot_string(describe(state.values.view(from))));
  };
  out << fmt::format("digraph {} {{\n  node [shape=box];\n", dot_string(schedule.name.GetString()));
  for (size_t at = 0; at < schedule.nodes.size(); ++at) {
    const ScheduledNode& node = schedule.nodes[at];
    out << fmt::format("  n{} [label={}];\n", at,
                       dot_string(fmt::format("{}\n{}", node.name, node.type_name)));
    for (const GraphValue input : node.inputs) write_edge(input, fmt::format("n{}", at));
  }
  for (size_t i = 0; i < schedule.outputs.size(); ++i) {
    out << fmt::format("  output{} [shape=plaintext];\n", i);
    write_edge(schedule.outputs[i], fmt::format("output{}", i));
  }
  out << "}\n";
}

uint64_t CompiledGraph::plans_made() const { return state_->plans_made; }

}  // namespace belay
