#include "expression/graph_program.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "belay/instructions/control_register.h"
#include "belay/instructions/elementwise.h"
#include "belay/numerics/functions.h"
#include "device/core.h"
#include "instructions/vector/cast.h"

namespace belay {
namespace {

using E = ElementType;
using Argument = GraphNode::Argument;
using Value = Program::Value;

unsigned arity_of(const GraphNode& node) {
  return node.step == GraphStep::Compare ? 2 : arity_of(static_cast<Op>(node.code));
}

// Works back from the stores, so a node that turns out not to be needed is never computed.
class Translator {
 public:
  Translator(const Call& call, std::span<const GraphNode> nodes, GraphProgram& graph)
      : call_(call), nodes_(nodes), graph_(graph), values_(nodes.size()) {}

  void translate(const GraphNode* reduction) {
    std::vector<const GraphNode*> stores;
    for (const GraphNode& node : nodes_) {
      if (reduction ? &node != reduction : node.step != GraphStep::Store) continue;
      stores.push_back(&node);
      add_port(node);
    }
    std::vector<Value> results;
    for (const GraphNode* store : stores) results.push_back(elements(store->arguments[0]));
    if (graph_.is_valid) program_.finish(results);
    graph_.is_valid &= program_.is_valid();
  }

 private:
  Value refuse(E type) {
    graph_.is_valid = false;
    return {0, type};
  }

  Value add_port(const GraphNode& node) {
    if (graph_.port_count == Program::kMaxOperands) return refuse(node.type);
    graph_.ports[graph_.port_count] = {node.step, node.code, node.type};
    return {static_cast<uint8_t>(graph_.port_count++), node.type};
  }

  const GraphNode* node_of(const Argument& argument) const {
    return argument.node == Argument::kScalar ? nullptr : &nodes_[argument.node];
  }

  // Whether it is the bits of comparisons, combined or not.
  bool is_mask(const Argument& argument) const {
    const GraphNode* node = node_of(argument);
    return node != nullptr && (node->step == GraphStep::Compare || combines_masks(*node));
  }
  bool combines_masks(const GraphNode& node) const {
    return node.step == GraphStep::Arithmetic && is_bitwise(static_cast<Op>(node.code)) &&
           std::all_of(node.arguments, node.arguments + arity_of(node),
                       [&](const Argument& argument) { return is_mask(argument); });
  }

  Value value_of(int index) {
    if (!values_[index]) values_[index] = compute(nodes_[index]);
    return *values_[index];
  }

  Value mask(const Argument& argument) { return is_mask(argument) ? value_of(argument.node) : refuse(E::U8); }

  // A node may read another's elements as a different type, but only one of the same width keeps them apart.
  Value elements(const Argument& argument) {
    const GraphNode* node = node_of(argument);
    if (bits_of(argument.type) < 8 || is_mask(argument)) return refuse(argument.type);
    if (node == nullptr) return program_.constant(argument.type, &argument.scalar);
    if (bits_of(node->type) != bits_of(argument.type)) return refuse(argument.type);
    return {value_of(argument.node).slot, argument.type};
  }

  // The 16-bit floats, if any, from which these floats come unchanged.
  std::optional<Argument> before_widening(const Argument& argument, E narrow) const {
    if (argument.type != E::F32) return std::nullopt;
    if (const GraphNode* node = node_of(argument)) {
      if (node->type != E::F32) return std::nullopt;
      const Argument& source = node->arguments[0];
      if (node->step == GraphStep::Copy) return before_widening(source, narrow);
      return node->step == GraphStep::Cast && source.type == narrow ? std::optional(source) : std::nullopt;
    }
    uint64_t rounded = 0, widened = 0;
    convert_loop(narrow, E::F32)(1, &rounded, &argument.scalar);
    convert_loop(E::F32, narrow)(1, &widened, &rounded);
    if (widened != argument.scalar) return std::nullopt;
    return Argument{narrow, Argument::kScalar, rounded};
  }

  // Loops on 16-bit floats compute as floats and round once, so one of them can take in the casts around it.
  std::optional<GraphNode> narrowed(GraphNode node, E narrow) const {
    for (Argument& argument : std::span(node.arguments, arity_of(node))) {
      const std::optional<Argument> source = before_widening(argument, narrow);
      if (!source) return std::nullopt;
      argument = *source;
    }
    node.type = narrow;
    return node;
  }

  Value apply(const Loop& loop, E type, const Argument* a, const Argument* b, const Argument* c) {
    if (!loop) return refuse(type);
    const auto source = [&](unsigned which, const Argument* argument) {
      return loop.source_bits(which) != 0 ? elements(*argument) : Value{};
    };
    const Value x = source(0, a), y = source(1, b), z = source(2, c);
    return program_.apply(loop, type, x, y, z);
  }

  Value arithmetic(const GraphNode& node) {
    const auto op = static_cast<Op>(node.code);
    const auto& [a, b, c] = node.arguments;
    if (combines_masks(node)) {
      const Value x = mask(a), y = op == Op::Not ? Value{} : mask(b);
      return program_.apply_to_bits(arithmetic_loop(op, E::U8), x, y);
    }
    if ((op == Op::MulAdd && is_a2_) || (op == Op::Abs && is_complex(node.type))) return refuse(node.type);
    const Loop loop = arithmetic_loop(op, node.type, control_.arithmetic_overflow(node.type));
    return op == Op::MulAdd ? apply(loop, node.type, &b, &c, &a) : apply(loop, node.type, &a, &b, &c);
  }

  Value function(const GraphNode& node) {
    const bool is_integer_power =
        static_cast<Function>(node.code) == Function::Power && is_integer(node.type);
    const Function function = is_integer_power ? Function::IntegerPower : static_cast<Function>(node.code);
    const E type = working_type(function);
    Value sources[3] = {};
    for (unsigned i = 0; i < arity_of(function); ++i)
      sources[i] = program_.convert(elements(node.arguments[i]), type);
    return program_.convert(program_.apply(function_loop(function), type, sources[0], sources[1], sources[2]),
                            node.type, Rounding::NearestEven,
                            is_float(node.type) ? control_.cast_overflow(node.type) : Overflow::Natural);
  }

  Value cast(const GraphNode& node) {
    const Argument& source = node.arguments[0];
    if (node.type == E::F16 && source.type == E::I32) return refuse(node.type);
    const Loop loop = cast_loop(call_, node.code, node.type, source.type);
    const GraphNode* wide = node_of(source);
    if (loop && is_float16(node.type) && source.type == E::F32 &&
        rounding_of_mode(node.code) == Rounding::NearestEven &&
        control_.cast_overflow(node.type) == Overflow::Natural && wide != nullptr &&
        wide->step == GraphStep::Arithmetic && !is_bitwise(static_cast<Op>(wide->code))) {
      if (const auto narrow = narrowed(*wide, node.type)) return arithmetic(*narrow);
    }
    return apply(loop, node.type, &source, nullptr, nullptr);
  }

  Value compare(const GraphNode& node) {
    if (is_a2_ || node.code > static_cast<uint8_t>(Comparison::NotEqual)) return refuse(node.type);
    for (const E narrow : {E::F16, E::BF16})
      if (const auto same = narrowed(node, narrow)) return compare(*same);
    const auto& [a, b, c] = node.arguments;
    return apply(compare_loop(static_cast<Comparison>(node.code), a.type), E::U8, &a, &b, &c);
  }

  Value select(const GraphNode& node) {
    const auto mode = static_cast<SelectMode>(node.code);
    const auto& [bits, a, b] = node.arguments;
    const bool repeats_bits = mode == SelectMode::SameBitsEachRepeat && node_of(a) && node_of(b);
    if (repeats_bits || mode > SelectMode::TwoTensors) return refuse(node.type);
    graph_.selects = true;
    const Value takes_x = mask(bits), x = elements(a), y = elements(b);
    return program_.apply(select_loop(node.type), node.type, x, y, takes_x);
  }

  Value compute(const GraphNode& node) {
    switch (node.step) {
      case GraphStep::Load:
      case GraphStep::Reduce:
        return add_port(node);
      case GraphStep::Copy:
        return elements(node.arguments[0]);
      case GraphStep::Arithmetic:
        return arithmetic(node);
      case GraphStep::Function:
        return function(node);
      case GraphStep::Cast:
        return cast(node);
      case GraphStep::Compare:
        return compare(node);
      case GraphStep::Select:
        return select(node);
      default:
        return refuse(node.type);
    }
  }

  const Call& call_;
  std::span<const GraphNode> nodes_;
  GraphProgram& graph_;
  Program& program_ = graph_.program;
  const ControlRegister control_ = control_register(call_);
  // It rounds products and compares NaN in its own way.
  const bool is_a2_ = call_.core->chip().arch == Arch::Dav2201;
  std::vector<std::optional<Value>> values_;
};

}  // namespace

GraphProgram::GraphProgram(const Call& call, std::span<const GraphNode> nodes, const GraphNode* reduction) {
  Translator(call, nodes, *this).translate(reduction);
}

}  // namespace belay
