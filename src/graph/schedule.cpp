#include "graph/schedule.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "graph/custom_registry.h"
#include "operator/names.h"
#include "operator/packages.h"

namespace belay {
namespace {

using Kind = ScheduledNode::Kind;

std::string subject_of(const GraphNode& node) { return fmt::format("{} node '{}'", node.type, node.name); }

void check_value(const GraphDescription& graph, GraphValue value, std::string_view reader) {
  if (value.node >= graph.nodes.size())
    throw Error("{} reads node {}, and the graph has {}", reader, value.node, graph.nodes.size());
  const GraphNode& source = graph.nodes[value.node];
  if (value.output >= source.outputs.size()) {
    throw Error("{} reads output {} of {}, which has {}", reader, value.output, subject_of(source),
                source.outputs.size());
  }
}

// Depth first, so that a value is used soon after it is made and few are alive at once. It keeps a stack of
// its own, because graphs are deeper than threads' stacks.
std::vector<uint32_t> running_order(const GraphDescription& graph) {
  enum class Mark : uint8_t { New, Open, Placed };
  struct Visit {
    uint32_t node;
    size_t next = 0;
  };
  std::vector<Mark> marks(graph.nodes.size());
  std::vector<uint32_t> order;
  std::vector<Visit> path;
  const auto enter = [&](uint32_t node) {
    if (marks.at(node) == Mark::Open) {
      std::string cycle = graph.nodes[node].name.GetString();
      for (auto visit = path.rbegin(); visit->node != node; ++visit)
        cycle += fmt::format(" -> {}", graph.nodes[visit->node].name);
      throw Error("the graph has a cycle: {} -> {}", cycle, graph.nodes[node].name);
    }
    if (marks[node] == Mark::Placed) return;
    marks[node] = Mark::Open;
    path.push_back({node});
  };
  for (uint32_t root = 0; root < graph.nodes.size(); ++root) {
    for (enter(root); !path.empty();) {
      const uint32_t at = path.back().node;
      const GraphNode& node = graph.nodes[at];
      const size_t next = path.back().next++;
      if (next < node.inputs.size()) {
        enter(node.inputs[next].from.node);
      } else if (next < node.inputs.size() + node.after.size()) {
        enter(node.after[next - node.inputs.size()]);
      } else {
        marks[at] = Mark::Placed;
        order.push_back(at);
        path.pop_back();
      }
    }
  }
  return order;
}

// Counts the members of each port, and refuses those of a port that does not exist.
template <class Member>
std::vector<uint32_t> count_by_port(const GraphNode& node, const std::vector<Member>& members,
                                    const std::vector<PortDefinition>& ports, const char* noun) {
  std::vector<uint32_t> counts(ports.size());
  for (const Member& member : members) {
    const auto port = std::ranges::find(ports, member.port, &PortDefinition::name);
    if (port == ports.end()) {
      std::vector<ge::AscendString> names;
      for (const PortDefinition& known : ports) names.push_back(known.name);
      throw Error("{} has no {} {}. It has: {}", subject_of(node), noun, member.port, fmt::join(names, ", "));
    }
    ++counts[port - ports.begin()];
  }
  return counts;
}

void bind_ports(GraphNode& node, const OperatorDefinition& definition, ScheduledNode& scheduled) {
  OperatorCall& call = scheduled.call;
  call.inputs.counts = count_by_port(node, node.inputs, definition.inputs, "input");
  call.outputs.counts = count_by_port(node, node.outputs, definition.outputs, "output");
  for (size_t i = 0; i < definition.inputs.size(); ++i) {
    const PortDefinition& port = definition.inputs[i];
    if (port.presence == Presence::Required && call.inputs.counts[i] == 0) {
      throw Error("{}: the input {} is not connected", subject_of(node), port.name);
    }
    for (const GraphNode::Input& input : node.inputs) {
      if (input.port == port.name) scheduled.inputs.push_back(input.from);
    }
  }
  const auto position = [&](const GraphNode::Output& output) {
    return std::ranges::find(definition.outputs, output.port, &PortDefinition::name);
  };
  if (!std::ranges::is_sorted(node.outputs, {}, position))
    throw Error("{}: its outputs are not in the order of its ports", subject_of(node));
  for (const AttributeDefinition& attribute : definition.attributes)
    call.attributes.push_back(std::move(node.attributes[attribute.name]));
}

// For a custom operator without REG_OP, the first node that uses it shows its ports.
OperatorDefinition definition_like(const GraphNode& node) {
  OperatorDefinition definition{node.type};
  const auto add_port = [](std::vector<PortDefinition>& ports, const ge::AscendString& name) {
    if (std::ranges::count(ports, name, &PortDefinition::name) == 0)
      ports.push_back({name, Presence::Dynamic});
  };
  for (const GraphNode::Input& input : node.inputs) add_port(definition.inputs, input.port);
  for (const GraphNode::Output& output : node.outputs) add_port(definition.outputs, output.port);
  for (const auto& [name, value] : node.attributes) definition.attributes.push_back({name, false, value});
  return definition;
}

}  // namespace

Schedule::Schedule(GraphDescription description) : name(description.name) {
  for (const GraphNode& node : description.nodes) {
    const std::string reader = subject_of(node);
    for (const GraphNode::Input& input : node.inputs) check_value(description, input.from, reader);
  }
  for (const GraphValue output : description.outputs)
    check_value(description, output, "an output of the graph");
  std::vector<bool> is_fed(description.nodes.size());
  for (const uint32_t input : description.inputs) {
    check_value(description, {input, 0}, "an input of the graph");
    if (description.nodes[input].type != "Data")
      throw Error("{} is an input of the graph, which only Data can be",
                  subject_of(description.nodes[input]));
    is_fed[input] = true;
  }

  search_packages();  // Loading them registers their custom operators.
  const std::vector<uint32_t> order = running_order(description);
  std::vector<uint32_t> place_of(order.size());
  nodes.reserve(order.size());
  for (const uint32_t index : order) {
    GraphNode& node = description.nodes[index];
    if (node.type == "Data" && !is_fed[index])
      throw Error("{} is not among the inputs of the graph", subject_of(node));
    place_of[index] = nodes.size();
    add(std::move(node), place_of);
  }
  for (const uint32_t input : description.inputs) inputs.push_back(place_of[input]);
  for (const GraphValue output : description.outputs)
    outputs.push_back({place_of[output.node], output.output});
  find_last_uses();
}

void Schedule::add(GraphNode node, const std::vector<uint32_t>& place_of) {
  ScheduledNode& scheduled = nodes.emplace_back(ScheduledNode{Kind::Data, node.type, node.name});
  scheduled.call.name = scheduled.name.GetString();
  if (node.type == "Const" || node.type == "Constant") {
    scheduled.kind = Kind::Const;
    if (node.outputs.size() != 1 || node.outputs[0].declared.dtype == ge::DT_UNDEFINED)
      throw Error("{} has no value", subject_of(node));
  } else if (node.type != "Data") {
    scheduled.custom = make_custom_operator(node.type);
    scheduled.kind = scheduled.custom ? Kind::Custom : Kind::Operator;
    scheduled.type = scheduled.custom ? &custom_type(node) : &find_operator(node.type.GetString());
    bind_ports(node, scheduled.type->definition(), scheduled);
  }
  for (GraphValue& input : scheduled.inputs) input.node = place_of[input.node];
  scheduled.outputs = std::move(node.outputs);
  scheduled.first_input = std::exchange(input_count, input_count + scheduled.inputs.size());
  scheduled.first_output = std::exchange(value_count, value_count + scheduled.outputs.size());
}

const OperatorType& Schedule::custom_type(const GraphNode& node) {
  if (const auto known = custom_types_.find(node.type); known != custom_types_.end()) return known->second;
  OperatorDefinition definition = find_prototype(node.type).value_or(definition_like(node));
  definition.functions = find_functions(node.type.GetString()).value_or(OperatorFunctions{});
  return custom_types_.try_emplace(node.type, PackageId(), std::move(definition)).first->second;
}

void Schedule::find_last_uses() {
  std::vector<bool> is_read_later(value_count);
  for (const ScheduledNode& node : nodes)
    if (node.kind == Kind::Const) is_read_later[node.first_output] = true;
  for (const GraphValue output : outputs) is_read_later[index_of(output)] = true;
  for (auto at = static_cast<uint32_t>(nodes.size()); at-- > 0;) {
    const auto note = [&](GraphValue value) {
      if (!is_read_later[index_of(value)]) nodes[at].last_uses.push_back(value);
      is_read_later[index_of(value)] = true;
    };
    for (uint32_t output = 0; output < nodes[at].outputs.size(); ++output) note({at, output});
    std::ranges::for_each(nodes[at].inputs, note);
  }
}

}  // namespace belay
