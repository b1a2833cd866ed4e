#include "belay/expression/graph.h"

#include <vector>

#include "expression/evaluate.h"
#include "expression/graph_program.h"
#include "instructions/copy/atomic.h"

namespace belay {
namespace {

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

  void add(const Region& region, GraphProgram::Port port, Access access) {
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

}  // namespace

bool run_fused(const Call& call, const GraphNode* nodes, unsigned node_count, const GraphAxes& space,
               const GraphPorts& ports, int64_t core, int64_t cores) {
  if (atomic_mode(*call.core).is_on()) return false;
  const GraphProgram graph(call, {nodes, node_count});
  if (!graph.is_valid) return false;

  Slice slice(space, core, cores);
  if (slice.count() == 0) return true;
  for (unsigned i = 0; i < graph.port_count; ++i) {
    const GraphProgram::Port port = graph.ports[i];
    const bool is_output = i < graph.program.output_count();
    slice.add((is_output ? ports.outputs : ports.inputs)[port.index], port,
              is_output ? Access::Write : Access::Read);
  }
  const uint64_t lanes = graph.selects ? 0 : slice.count();
  if (announce({call, Pipe::MTE3, lanes, slice.operands.data(), graph.port_count}))
    evaluate(graph.program, slice.arrays);
  return true;
}

}  // namespace belay
