#include "belay/expression/graph.h"

#include <algorithm>
#include <vector>

#include "expression/evaluate.h"
#include "expression/graph_program.h"
#include "expression/reduce.h"
#include "instructions/copy/atomic.h"

namespace belay {
namespace {

using Port = GraphProgram::Port;

// A core's part of the tensors: a piece of the outermost axis.
class Slice {
 public:
  Slice(const GraphAxes& space, int64_t core, int64_t cores) : space_(space) {
    if (space_.rank == 0) space_.axes[space_.rank++] = {1, {}};
    int64_t& outermost = space_.axes[space_.rank - 1].length;
    first_ = outermost * core / cores;
    outermost = outermost * (core + 1) / cores - first_;
    for (uint32_t axis = 0; axis < space_.rank; ++axis)
      shape_[space_.rank - 1 - axis] = space_.axes[axis].length;
  }

  int64_t count() const { return space_.count(); }

  void add(const Region& region, Port port, Access access) {
    const int64_t bytes = bytes_of(port.type);
    int64_t* strides = strides_[arrays.size()];
    int64_t reach = 1;
    for (uint32_t axis = 0; axis < space_.rank; ++axis) {
      const int64_t stride = access == Access::Write ? reach : space_.axes[axis].strides[port.index];
      strides[space_.rank - 1 - axis] = stride;
      reach += (space_.axes[axis].length - 1) * stride;
    }
    const Region start = region.offset_by(first_ * strides[0] * bytes);
    arrays.push_back({start.data, port.type, space_.rank, shape_, strides});
    operands.push_back(operand(access == Access::Write ? "output" : "input", access, start,
                               Footprint::dense(reach * bytes)));
  }

  std::vector<Array> arrays;
  std::vector<Operand> operands;

 private:
  GraphAxes space_;
  int64_t first_;
  int64_t shape_[kMaxGraphAxes];
  int64_t strides_[Program::kMaxOperands][kMaxGraphAxes];
};

// How far an input's last element lies from its first.
int64_t reach_of(const GraphAxes& space, unsigned input) {
  return offset_of({.space = &space, .first = space.count() - 1}, input);
}

}  // namespace

bool run_fused(const Call& call, const GraphNode* nodes, unsigned node_count, const GraphAxes& space,
               const GraphPorts& ports, int64_t core, int64_t cores) {
  if (atomic_mode(*call.core).is_on()) return false;
  const GraphProgram graph(call, {nodes, node_count});
  if (!graph.is_valid) return false;

  Slice slice(space, core, cores);
  if (slice.count() == 0) return true;
  for (const Port port : graph.outputs()) slice.add(ports.outputs[port.index], port, Access::Write);
  for (const Port port : graph.inputs()) slice.add(ports.inputs[port.index], port, Access::Read);
  const uint64_t lanes = graph.selects ? 0 : slice.count();
  if (announce({call, Pipe::MTE3, lanes, slice.operands.data(), graph.port_count}))
    evaluate(graph.program, slice.arrays);
  return true;
}

bool run_fused(const Call& call, const GraphNode* nodes, unsigned node_count, const GraphAxes& kept,
               const GraphAxes& reduced, const GraphPorts& ports) {
  const std::span all(nodes, node_count);
  const auto reduction = std::ranges::find(all, GraphStep::Reduce, &GraphNode::step);
  if (reduction == all.end() || atomic_mode(*call.core).is_on()) return false;
  const auto op = static_cast<Op>(reduction->code);
  const ElementType type = reduction->type;
  const GraphProgram before(call, all, &*reduction), after(call, all);
  if (!before.is_valid || !after.is_valid || !arithmetic_loop(op, type) || after.inputs().size() != 1 ||
      after.inputs()[0].step != GraphStep::Reduce)
    return false;
  if (kept.count() == 0) return true;

  std::vector<Operand> operands;
  std::vector<TensorReduction::Input> inputs;
  bool needs_every_byte = !before.selects && !after.selects;
  for (const Port port : after.outputs())
    operands.push_back(
        writes("output", ports.outputs[port.index], Footprint::dense(bytes_of(port.type, kept.count()))));
  for (const Port port : before.inputs()) {
    const int64_t span = 1 + reach_of(kept, port.index) + reach_of(reduced, port.index);
    needs_every_byte &= span == kept.count() * reduced.count();
    operands.push_back(reads("input", ports.inputs[port.index], Footprint::dense(bytes_of(port.type, span))));
    inputs.push_back({operands.back().data(), port.type, port.index});
  }
  if (!announce({call, Pipe::MTE3, needs_every_byte, operands.data(), unsigned(operands.size())}))
    return true;

  TensorReduction{before.program, inputs, op, type, kept, reduced}.run([&](int64_t first, int64_t count,
                                                                           std::byte* totals) {
    const int64_t dense = 1;
    Array arrays[Program::kMaxOperands];
    Array* next = arrays;
    for (const Port port : after.outputs())
      *next++ = {ports.outputs[port.index].data + bytes_of(port.type, first), port.type, 1, &count, &dense};
    *next++ = {totals, type, 1, &count, &dense};
    evaluate(after.program, {arrays, next});
  });
  return true;
}

}  // namespace belay
