// The host side of the three schedulers of expression graphs.

#include <fmt/ranges.h>

#include <algorithm>

#include "op_common/atvoss/broadcast/broadcast_tiling.h"
#include "op_common/atvoss/elewise/elewise_tiling.h"
#include "op_common/atvoss/reduce/reduce_tiling.h"
#include "op_common/op_host/infershape_broadcast_util.h"
#include "support/error.h"

namespace belay::dag {
namespace {

using Ops::Base::ToString;

// Logs what `tile` throws as the operator's error.
template <class Body>
ge::graphStatus status_of(gert::TilingContext* context, const Body& tile) {
  try {
    tile();
    return ge::GRAPH_SUCCESS;
  } catch (const Error& error) {
    OP_LOGE(context, "%s", error.what());
    return ge::GRAPH_FAILED;
  }
}

const gert::Shape& stored(const gert::StorageShape* shape, const char* side, size_t index) {
  if (shape == nullptr) throw Error("the graph needs {} {}, which is absent", side, index);
  return shape->GetStorageShape();
}

template <class Tiling>
Tiling& cleared(Tiling* tiling) {
  if (tiling == nullptr) throw Error("the tiling data has no room for {} bytes", sizeof(Tiling));
  return *tiling = {};
}

// Adds an outer axis, as part of the last one if every input walks the two as one.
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

// Graphs need no workspace, but operators expect to find its size set.
int64_t set_blocks(gert::TilingContext* context, int64_t tiles) {
  const int64_t blocks = std::clamp<int64_t>(tiles, 1, Ops::Base::GetAivCoreNum(context));
  context->SetBlockDim(blocks);
  if (context->GetWorkspaceNum() == 0) *context->GetWorkspaceSizes(1) = 0;
  return blocks;
}

}  // namespace

ge::graphStatus BroadcastTiler::DoTiling(int64_t, int64_t, bool) {
  return status_of(context_, [&] {
    const gert::Shape& output = stored(context_->GetOutputShape(0), "output", 0);
    std::vector<GraphAxes::Axis> axes(output.GetDimNum());
    for (size_t input = 0; input < kMaxGraphInputs; ++input) {
      if ((graph_.inputs >> input & 1) == 0) continue;
      const gert::Shape& shape =
          input < shapes_.size() ? shapes_[input] : stored(context_->GetInputShape(input), "input", input);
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
    BroadcastTiling& tiling = cleared(context_->GetTilingData<BroadcastTiling>());
    for (size_t depth = 0; depth < axes.size(); ++depth) {
      axes[depth].length = output[axes.size() - 1 - depth];
      append(tiling.space, axes[depth]);
    }
    move_scalars_to(tiling.scalars);
    set_blocks(context_, tiling.space.count() / graph_.room);
  });
}

ge::graphStatus tile_reduction(gert::TilingContext* context, const Ops::Base::ReduceOpInputParam& input,
                               Ops::Base::ReduceOpTilingData* tiling) {
  return status_of(context, [&] {
    const int64_t rank = std::ssize(input.shape);
    std::vector<bool> is_reduced(rank);
    for (const int64_t axis : input.axes) {
      if (axis < -rank || axis >= rank) throw Error("the shape {} has no axis {}", input.shape, axis);
      is_reduced[axis < 0 ? axis + rank : axis] = true;
    }
    cleared(tiling);
    for (int64_t axis = rank - 1, stride = 1; axis >= 0; stride *= input.shape[axis--]) {
      GraphAxes::Axis next{input.shape[axis], {}};
      std::ranges::fill(next.strides, std::ssize(input.dimStrides) == rank ? input.dimStrides[axis] : stride);
      append(is_reduced[axis] ? tiling->reduced : tiling->kept, next);
    }
    tiling->meanVar = static_cast<float>(1.0 / static_cast<double>(tiling->reduced.count()));
    const int64_t results = tiling->kept.count();
    set_blocks(context, std::min(results, results * tiling->reduced.count() / kGraphBytes));
  });
}

}  // namespace belay::dag

namespace Ops::Base {

using belay::dag::status_of;
using belay::dag::stored;

ge::graphStatus ElewiseBaseTiling::Tile(belay::dag::GraphFacts graph, int64_t packing,
                                        EleBaseTilingData* tiling) {
  return status_of(context_, [&] {
    const gert::Shape& output = stored(context_->GetOutputShape(0), "output", 0);
    for (size_t input = 0; input < belay::kMaxGraphInputs; ++input) {
      if ((graph.inputs >> input & 1) == 0) continue;
      const gert::Shape& shape = stored(context_->GetInputShape(input), "input", input);
      if (shape.GetShapeSize() != output.GetShapeSize())
        throw belay::Error("input {} has the shape {}, and the output {}", input, ToString(shape),
                           ToString(output));
    }
    belay::dag::cleared(tiling).dim0 = CeilDiv(output.GetShapeSize(), packing);
    blocks_ = tiling->coreNum = tiling->blockNum =
        belay::dag::set_blocks(context_, tiling->dim0 / graph.room);
  });
}

namespace ReduceOpTmpl {

ge::graphStatus GetInputShape(gert::TilingContext* context, int32_t idx, std::vector<int64_t>& shape) {
  return status_of(context, [&] {
    const gert::Shape& dims = EnsureNotScalar(stored(context->GetInputShape(idx), "input", idx));
    shape.assign(&dims[0], &dims[0] + dims.GetDimNum());
  });
}

ge::graphStatus GetInputDtype(gert::TilingContext* context, int32_t idx, ge::DataType& dtype) {
  const auto* input = context->GetInputDesc(idx);
  OP_CHECK_NULL_WITH_CONTEXT(context, input);
  dtype = input->GetDataType();
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus GetInputParam(gert::TilingContext* context, ReduceOpInputParam& opInput, int32_t inputIdx) {
  const ge::graphStatus status = GetInputDtype(context, inputIdx, opInput.inputDtype);
  return status == ge::GRAPH_SUCCESS ? GetInputShape(context, inputIdx, opInput.shape) : status;
}

ge::graphStatus GetInputParam(gert::TilingContext* context, ReduceOpInputParam& opInput, int32_t inputIdx,
                              int32_t axesIdx, int32_t, const ReduceTilingKey&) {
  gert::Shape axes;
  OP_CHECK_IF(!GetConstIntToShape(context, axesIdx, axes),
              OP_LOGE(context, "the axes in input %d must be known 32-bit or 64-bit integers", axesIdx),
              return ge::GRAPH_FAILED);
  opInput.axes.assign(&axes[0], &axes[0] + axes.GetDimNum());
  return GetInputParam(context, opInput, inputIdx);
}

}  // namespace ReduceOpTmpl
}  // namespace Ops::Base
