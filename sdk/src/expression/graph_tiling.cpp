// The host side of the three schedulers of expression graphs.

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "belay/operator/data_type.h"
#include "expression/graph_axes.h"
#include "op_common/atvoss/broadcast/broadcast_tiling.h"
#include "op_common/atvoss/elewise/elewise_tiling.h"
#include "op_common/atvoss/reduce/reduce_tiling.h"
#include "tiling_status.h"

namespace belay::dag {
namespace {

const gert::Shape& stored(const gert::StorageShape* shape, const char* side, size_t index) {
  if (shape == nullptr) throw Error("the graph needs {} {}, which is absent", side, index);
  return shape->GetStorageShape();
}

template <class Tiling>
Tiling& cleared(Tiling* tiling) {
  if (tiling == nullptr) throw Error("the tiling data has no room for {} bytes", sizeof(Tiling));
  return *tiling = {};
}

// Graphs need no workspace, but operators expect to find its size set.
int64_t set_blocks(gert::TilingContext* context, int64_t tiles) {
  const int64_t blocks = std::clamp<int64_t>(tiles, 1, Ops::Base::GetAivCoreNum(context));
  context->SetBlockDim(blocks);
  if (context->GetWorkspaceNum() == 0) *context->GetWorkspaceSizes(1) = 0;
  return blocks;
}

void describe_flat_tiles(Ops::Base::ReduceOpTilingData& tiling, int64_t blocks) {
  tiling.outSize = tiling.kept.count();
  tiling.basicBlock = kGraphBytes / 2;
  tiling.ubFactorA = tiling.basicBlock / sizeof(int64_t);
  tiling.factorATotalCnt = Ops::Base::CeilDiv(tiling.outSize, tiling.ubFactorA);
  tiling.factorACntPerCore = Ops::Base::CeilDiv<uint64_t>(tiling.factorATotalCnt, blocks);
  tiling.coreNum = static_cast<int32_t>(blocks);
}

}  // namespace

ge::graphStatus BroadcastTiler::DoTiling(int64_t, int64_t, bool) {
  return status_of(context_, [&] {
    std::vector<gert::Shape> inputs(std::bit_width(graph_.inputs));
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (graph_.inputs >> i & 1)
        inputs[i] = i < shapes_.size() ? shapes_[i] : stored(context_->GetInputShape(i), "input", i);
    }
    auto& tiling = cleared(context_->GetTilingData<BroadcastTiling>());
    tiling.space = broadcast_axes(inputs, stored(context_->GetOutputShape(0), "output", 0));
    move_scalars_to(tiling.scalars);
    set_blocks(context_, tiling.space.count() / graph_.block_elements);
  });
}

ge::graphStatus tile_reduction(gert::TilingContext* context, bool is_fusible,
                               const Ops::Base::ReduceOpInputParam& input, Ops::Base::ReduceTilingKey& key,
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
    const int64_t results = tiling->kept.count(), each = tiling->reduced.count();
    key.patternID = results * each == 0 ? 0 : each == 1 ? 100 : 11;
    describe_flat_tiles(
        *tiling, set_blocks(context, is_fusible ? 1 : std::min(results, results * each / kGraphBytes)));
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
        belay::dag::set_blocks(context_, tiling->dim0 / graph.block_elements);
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
                              int32_t axesIdx, int32_t outIdx, const ReduceTilingKey&) {
  gert::Shape axes;
  // An operator that has no axes may name some other input. One result then stands for all axes.
  const auto* given = context->GetInputDesc(axesIdx);
  const bool has_axes = given != nullptr && belay::is_integer(belay::element_type(given->GetDataType()));
  OP_CHECK_IF(has_axes && !GetConstIntToShape(context, axesIdx, axes),
              OP_LOGE(context, "the axes in input %d must be known 32-bit or 64-bit integers", axesIdx),
              return ge::GRAPH_FAILED);
  opInput.axes.assign(&axes[0], &axes[0] + axes.GetDimNum());
  const ge::graphStatus status = GetInputParam(context, opInput, inputIdx);
  const gert::StorageShape* output = context->GetOutputShape(outIdx);
  if (!has_axes && output != nullptr && output->GetStorageShape().GetShapeSize() == 1) {
    for (int64_t axis = 0; axis < std::ssize(opInput.shape); ++axis) opInput.axes.push_back(axis);
  }
  return status;
}

}  // namespace ReduceOpTmpl
}  // namespace Ops::Base
