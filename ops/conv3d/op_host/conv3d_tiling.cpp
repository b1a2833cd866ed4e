#include "conv3d_plan.h"
#include "log/log.h"
#include "op_host/util/platform_util.h"
#include "register/op_impl_registry.h"

namespace Conv3d {
namespace {

using Ops::Base::ToString;

constexpr int64_t kLargest = INT32_MAX;

#define REQUIRE(condition, ...) OP_CHECK_IF(!(condition), OP_LOGE(context, __VA_ARGS__), return false)

template <class Context>
bool ReadList(Context* context, size_t index, const char* name, int64_t least, int64_t Axis::* field,
              Tiling& tiling) {
  const auto* list = context->GetAttrs()->GetListInt(index);
  const size_t size = list ? list->GetSize() : 0;
  REQUIRE(size == 3, "%s has %zu values, and needs 3: for D, H and W", name, size);
  const int64_t* values = list->GetData();
  REQUIRE(least <= *std::min_element(values, values + 3) && *std::max_element(values, values + 3) <= kLargest,
          "%s is [%ld, %ld, %ld], and each must be from %ld to %ld", name, values[0], values[1], values[2],
          least, kLargest);
  tiling.d.*field = values[0], tiling.h.*field = values[1], tiling.w.*field = values[2];
  return true;
}

template <class Context>
bool ReadGeometry(Context* context, const gert::Shape& x, const gert::Shape& filter, const gert::Shape* bias,
                  Tiling& tiling) {
  REQUIRE(x.GetDimNum() == 5, "x has shape %s, and needs 5 axes: N, C, D, H, W", ToString(x).c_str());
  REQUIRE(filter.GetDimNum() == 5, "filter has shape %s, and needs 5 axes: O, C, D, H, W",
          ToString(filter).c_str());
  for (size_t i = 0; i < 5; ++i) {
    REQUIRE(x[i] >= (i > 0) && filter[i] > 0 && std::max(x[i], filter[i]) <= kLargest,
            "x has shape %s and filter %s: only the batch may be empty, and no axis may pass %ld",
            ToString(x).c_str(), ToString(filter).c_str(), kLargest);
  }
  REQUIRE(x[1] == filter[1], "x has %ld channels, and filter is for %ld", x[1], filter[1]);
  REQUIRE(!bias || *bias == gert::Shape({filter[0]}), "bias has shape %s, and filter has %ld output channels",
          ToString(*bias).c_str(), filter[0]);
  if (!ReadList(context, 0, "strides", 1, &Axis::stride, tiling) ||
      !ReadList(context, 1, "pads", 0, &Axis::pad, tiling) ||
      !ReadList(context, 2, "dilations", 1, &Axis::dilation, tiling))
    return false;

  tiling.batch = x[0];
  tiling.inputPlanes = Ops::Base::CeilDiv(x[1], kC0);
  tiling.outputChannels = filter[0];
  Axis* const axes[] = {&tiling.d, &tiling.h, &tiling.w};
  for (size_t i = 0; i < 3; ++i) {
    Axis& axis = *axes[i];
    axis.input = x[2 + i];
    axis.window = filter[2 + i];
    REQUIRE(Reach(axis, 1, axis.window) <= axis.input + 2 * axis.pad,
            "along %c the filter covers %ld with its dilation, and the padded input has only %ld", "DHW"[i],
            Reach(axis, 1, axis.window), axis.input + 2 * axis.pad);
  }
  return true;
}

#undef REQUIRE

gert::Shape OutputShape(const Tiling& tiling) {
  return {tiling.batch, tiling.outputChannels, OutputLength(tiling.d), OutputLength(tiling.h),
          OutputLength(tiling.w)};
}

ge::graphStatus InferShape(gert::InferShapeContext* context) {
  Tiling tiling{};
  if (!ReadGeometry(context, *context->GetInputShape(0), *context->GetInputShape(1),
                    context->GetOptionalInputShape(2), tiling))
    return ge::GRAPH_FAILED;
  *context->GetOutputShape(0) = OutputShape(tiling);
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus Tile(gert::TilingContext* context) {
  auto* tiling = context->GetTilingData<Tiling>();
  OP_CHECK_NULL_WITH_CONTEXT(context, tiling);
  const gert::StorageShape* bias = context->GetOptionalInputShape(2);
  if (!ReadGeometry(context, context->GetInputShape(0)->GetOriginShape(),
                    context->GetInputShape(1)->GetOriginShape(), bias ? &bias->GetOriginShape() : nullptr,
                    *tiling))
    return ge::GRAPH_FAILED;
  const gert::Shape& y = context->GetOutputShape(0)->GetOriginShape();
  OP_CHECK_IF(y != OutputShape(*tiling),
              OP_LOGE_FOR_INVALID_SHAPE(context, "y", ToString(y), ToString(OutputShape(*tiling))),
              return ge::GRAPH_FAILED);
  Plan(*tiling);
  context->SetBlockDim(std::clamp<int64_t>(tiling->tiles, 1, Ops::Base::GetAicCoreNum(context)));
  return ge::GRAPH_SUCCESS;
}

IMPL_OP_INFERSHAPE(Conv3d).InferShape(InferShape);
IMPL_OP_OPTILING(Conv3d).Tiling(Tile);

}  // namespace
}  // namespace Conv3d
