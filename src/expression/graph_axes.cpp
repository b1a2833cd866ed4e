#include "expression/graph_axes.h"

#include <algorithm>

#include "op_common/log/log.h"
#include "op_common/op_host/infershape_broadcast_util.h"
#include "support/error.h"

namespace belay {

void append(GraphAxes& space, const GraphAxes::Axis& axis) {
  if (axis.length == 1) return;
  if (space.rank != 0) {
    GraphAxes::Axis& last = space.axes[space.rank - 1];
    const auto continues = [&](int64_t inner, int64_t outer) { return inner * last.length == outer; };
    if (std::ranges::equal(last.strides, axis.strides, continues)) {
      last.length *= axis.length;
      return;
    }
  }
  if (space.rank == kMaxGraphAxes) throw Error("the shapes have more than {} separate axes", kMaxGraphAxes);
  space.axes[space.rank++] = axis;
}

GraphAxes broadcast_axes(std::span<const gert::Shape> inputs, const gert::Shape& output) {
  using Ops::Base::ToString;
  if (inputs.size() > kMaxGraphInputs) throw Error("there are more than {} inputs", kMaxGraphInputs);
  std::vector<GraphAxes::Axis> axes(output.GetDimNum());
  for (size_t input = 0; input < inputs.size(); ++input) {
    const gert::Shape& shape = inputs[input];
    if (shape.GetShapeSize() == 1) continue;
    if (gert::Shape both; !Ops::Base::BroadcastShape(&shape, &output, &both) || both != output)
      throw Error("input {} has the shape {}, which does not broadcast to {}", input, ToString(shape),
                  ToString(output));
    int64_t stride = 1;
    for (size_t depth = 0; depth < shape.GetDimNum(); ++depth) {
      const int64_t length = shape[shape.GetDimNum() - 1 - depth];
      axes[depth].strides[input] = length == 1 ? 0 : stride;
      stride *= length;
    }
  }
  GraphAxes space{};
  for (size_t depth = 0; depth < axes.size(); ++depth) {
    axes[depth].length = output[axes.size() - 1 - depth];
    append(space, axes[depth]);
  }
  return space;
}

}  // namespace belay
