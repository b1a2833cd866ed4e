// The operations' signatures and shape functions.

#include "tensorflow/core/framework/common_shape_fns.h"
#include "tensorflow/core/framework/op.h"

namespace belay::tf_adapter {
namespace {

namespace shapes = tensorflow::shape_inference;

absl::Status each_like_its_input(shapes::InferenceContext* context) {
  for (int i = 0; i < context->num_outputs(); ++i) context->set_output(i, context->input(i));
  return absl::OkStatus();
}

absl::Status vectors(shapes::InferenceContext* context) {
  for (int i = 0; i < context->num_outputs(); ++i)
    context->set_output(i, context->Vector(context->UnknownDim()));
  return absl::OkStatus();
}

// The first axis is multiplied or divided by the group's size.
template <bool gathers>
absl::Status by_rank_size(shapes::InferenceContext* context) {
  int64_t ranks = 0;
  TF_RETURN_IF_ERROR(context->GetAttr("rank_size", &ranks));
  shapes::ShapeHandle shape;
  TF_RETURN_IF_ERROR(context->WithRankAtLeast(context->input(0), 1, &shape));
  shapes::DimensionHandle rows = context->Dim(shape, 0);
  TF_RETURN_IF_ERROR(gathers ? context->Multiply(rows, ranks, &rows)
                             : context->Divide(rows, ranks, true, &rows));
  TF_RETURN_IF_ERROR(context->ReplaceDim(shape, 0, rows, &shape));
  context->set_output(0, shape);
  return absl::OkStatus();
}

#define REDUCIBLE "{int8, int16, int32, int64, float16, float32, bfloat16}"
#define MOVABLE \
  "{int8, int16, int32, int64, uint8, uint16, uint32, uint64, float16, float32, float64, bfloat16}"
#define GROUPED_OP(name) REGISTER_OP(name).SetIsStateful().Attr("group: string")
#define FUSIBLE_OP(name) GROUPED_OP(name).Attr("fusion: int = 0").Attr("fusion_id: int = -1")
#define REDUCING_OP(name) \
  FUSIBLE_OP(name).Attr("T: " REDUCIBLE).Attr("reduction: {'min', 'max', 'prod', 'sum'}")
#define REMOTE_OP(name) \
  REGISTER_OP(name).SetIsStateful().Input("remote: T").Attr("T: {int64, uint64}").Attr("dtype: " MOVABLE)

REDUCING_OP("HcomAllReduce").Input("input: T").Output("output: T").SetShapeFn(each_like_its_input);
REDUCING_OP("HcomReduce")
    .Input("input: T")
    .Output("output: T")
    .Attr("root_rank: int")
    .SetShapeFn(each_like_its_input);
REDUCING_OP("HcomReduceScatter")
    .Input("input: T")
    .Output("output: T")
    .Attr("rank_size: int >= 1")
    .SetShapeFn(by_rank_size<false>);
FUSIBLE_OP("HcomAllGather")
    .Input("input: T")
    .Output("output: T")
    .Attr("T: " MOVABLE)
    .Attr("rank_size: int >= 1")
    .SetShapeFn(by_rank_size<true>);
FUSIBLE_OP("HcomBroadcast")
    .Input("input: T")
    .Output("output: T")
    .Attr("T: list(type) >= 0")
    .Attr("root_rank: int")
    .SetShapeFn(each_like_its_input);

GROUPED_OP("HcomSend")
    .Input("input: T")
    .Attr("T: " MOVABLE)
    .Attr("sr_tag: int")
    .Attr("dest_rank: int")
    .SetShapeFn(shapes::NoOutputs);
GROUPED_OP("HcomReceive")
    .Output("output: T")
    .Attr("T: " MOVABLE)
    .Attr("shape: shape")
    .Attr("sr_tag: int")
    .Attr("src_rank: int")
    .SetShapeFn(shapes::ExplicitShape);

GROUPED_OP("HcomAllToAllV")
    .Input("send_data: T")
    .Input("send_counts: int64")
    .Input("send_displacements: int64")
    .Input("recv_counts: int64")
    .Input("recv_displacements: int64")
    .Output("recv_data: T")
    .Attr("T: " MOVABLE)
    .SetShapeFn(vectors);
FUSIBLE_OP("HcomAllToAllVC")
    .Input("send_data: T")
    .Input("send_count_matrix: int64")
    .Output("recv_data: T")
    .Attr("T: " MOVABLE)
    .Attr("rank: int")
    .SetShapeFn(vectors);
GROUPED_OP("HcomGatherAllToAllV")
    .Input("addrinfo: uint64")
    .Input("addrinfo_count_per_rank: int64")
    .Input("recv_counts: int64")
    .Input("recv_displacements: int64")
    .Output("recv_data: dtype")
    .Output("gathered: dtype")
    .Attr("dtype: " MOVABLE)
    .Attr("addr_length: int")
    .SetShapeFn(vectors);

// Where the vendor takes a reference variable, these take a resource variable.
REMOTE_OP("HcomRemoteRead").Output("local: dtype").SetShapeFn([](shapes::InferenceContext* context) {
  context->set_output(0, context->UnknownShapeOfRank(2));
  return absl::OkStatus();
});
REMOTE_OP("HcomRemoteRefRead")
    .Input("cache_var: resource")
    .Input("local_offset: T")
    .SetShapeFn(shapes::NoOutputs);
REMOTE_OP("HcomRemoteWrite").Input("local: dtype").SetShapeFn(shapes::NoOutputs);
REMOTE_OP("HcomRemoteScatterWrite")
    .Input("local: dtype")
    .Input("local_offset: T")
    .SetShapeFn(shapes::NoOutputs);

// Belay's own: what fusion makes, and what registers a variable for remote access.
REDUCING_OP("BelayFusedAllReduce")
    .Input("input: N * T")
    .Output("output: N * T")
    .Attr("N: int")
    .SetShapeFn(each_like_its_input);
REGISTER_OP("BelayExposeVariable")
    .SetIsStateful()
    .Input("variable: resource")
    .Output("address: uint64")
    .SetShapeFn(shapes::ScalarShape);

}  // namespace
}  // namespace belay::tf_adapter
