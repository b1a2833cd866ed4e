// The nodes of hcom_ops.h. Attributes are read by their place in those prototypes.

#include "belay/operator/data_type.h"
#include "collective/collective.h"
#include "collective/job.h"
#include "graph/custom_op.h"
#include "runtime/context.h"
#include "support/error.h"

namespace belay {
namespace {

using Context = gert::EagerOpExecutionContext;

int64_t number(Context& context, size_t attribute) { return *context.GetAttrs()->GetInt(attribute); }
Reduction reduction(Context& context, size_t attribute) {
  return reduction_named(context.GetAttrs()->GetStr(attribute));
}

Collective next(const std::shared_ptr<Group>& group, const gert::Tensor& tensor) {
  return {group, group->next_tag(), element_type(tensor.GetDataType())};
}

gert::Tensor& output(Context& context, size_t index, const gert::Shape& shape, ge::DataType type) {
  gert::StorageShape both;
  both.MutableOriginShape() = both.MutableStorageShape() = shape;
  gert::Tensor* tensor = context.MallocOutputTensor(index, both, {ge::FORMAT_ND, ge::FORMAT_ND, {}}, type);
  if (tensor == nullptr) throw Error("{} cannot make its output {}", context.GetNodeName(), index);
  return *tensor;
}

void* output_like(Context& context, size_t index, const gert::Tensor& x) {
  return output(context, index, x.GetStorageShape(), x.GetDataType()).GetAddr();
}

// Like the input, with the first axis multiplied or divided by the group's size.
gert::Tensor& resized_output(Context& context, const Group& group, int64_t rank_size, bool gathers) {
  const gert::Tensor& x = *context.GetInputTensor(0);
  gert::Shape shape = x.GetStorageShape();
  if (rank_size != group.size())
    throw Error("rank_size is {}, but the group has {} ranks", rank_size, group.size());
  if (shape.GetDimNum() == 0 || (!gathers && shape[0] % rank_size != 0)) {
    throw Error("{} needs a first axis that {} ranks can share", context.GetNodeName(), rank_size);
  }
  shape.SetDim(0, gathers ? shape[0] * rank_size : shape[0] / rank_size);
  return output(context, 0, shape, x.GetDataType());
}

void all_reduce(Context& context, const std::shared_ptr<Group>& group) {
  const gert::Tensor& x = *context.GetInputTensor(0);
  next(group, x).all_reduce(x.GetAddr(), output_like(context, 0, x), x.GetShapeSize(), reduction(context, 0));
}

void reduce(Context& context, const std::shared_ptr<Group>& group) {
  const gert::Tensor& x = *context.GetInputTensor(0);
  const int root = group->checked_rank("root_rank", number(context, 0));
  void* y = root == group->rank() ? output_like(context, 0, x) : context.MakeOutputRefInput(0, 0)->GetAddr();
  next(group, x).reduce(x.GetAddr(), y, x.GetShapeSize(), reduction(context, 1), root);
}

void reduce_scatter(Context& context, const std::shared_ptr<Group>& group) {
  gert::Tensor& y = resized_output(context, *group, number(context, 4), false);
  next(group, y).reduce_scatter(context.GetInputTensor(0)->GetAddr(),
                                even_parts(group->size(), y.GetShapeSize()), y.GetAddr(),
                                reduction(context, 0));
}

void all_gather(Context& context, const std::shared_ptr<Group>& group) {
  const gert::Tensor& x = *context.GetInputTensor(0);
  gert::Tensor& y = resized_output(context, *group, number(context, 0), true);
  next(group, x).all_gather(x.GetAddr(), y.GetAddr(), even_parts(group->size(), x.GetShapeSize()));
}

void broadcast(Context& context, const std::shared_ptr<Group>& group) {
  const int root = group->checked_rank("root_rank", number(context, 0));
  for (size_t i = 0; const gert::Tensor* x = context.GetInputTensor(i); ++i) {
    next(group, *x).broadcast(x->GetAddr(), output_like(context, i, *x), x->GetShapeSize(), root);
  }
}

void transfer_tensor(Context& context, Group& group, bool sends, const gert::Tensor& tensor) {
  const int self = group.rank(), peer = group.checked_rank("the other rank", number(context, 2));
  const Transfer item{sends,
                      peer,
                      group.next_transfer_tag(sends ? self : peer, sends ? peer : self, number(context, 1)),
                      const_cast<void*>(tensor.GetAddr()),
                      static_cast<uint64_t>(tensor.GetShapeSize()),
                      element_type(tensor.GetDataType())};
  transfer(group, {&item, 1});
}

void send(Context& context, const std::shared_ptr<Group>& group) {
  transfer_tensor(context, *group, true, *context.GetInputTensor(0));
}

void receive(Context& context, const std::shared_ptr<Group>& group) {
  const auto& extents = *context.GetAttrs()->GetListInt(3);
  gert::Shape shape;
  for (const int64_t extent : std::span(extents.GetData(), extents.GetSize())) shape.AppendDim(extent);
  transfer_tensor(context, *group, false,
                  output(context, 0, shape, static_cast<ge::DataType>(number(context, 4))));
}

template <void (*work)(Context&, const std::shared_ptr<Group>&), size_t group_attribute>
std::shared_ptr<ge::BaseCustomOp> make_node() {
  struct Node : ge::EagerExecuteOp {
    ge::graphStatus Execute(Context* context) override {
      find_stream(context->GetStream())->synchronize();
      work(*context, find_group(context->GetAttrs()->GetStr(group_attribute)));
      return ge::GRAPH_SUCCESS;
    }
  };
  return std::make_shared<Node>();
}

const bool kRegistered[] = {
    register_custom_operator("HcomAllReduce", make_node<all_reduce, 1>),
    register_custom_operator("HcomReduce", make_node<reduce, 2>),
    register_custom_operator("HcomReduceScatter", make_node<reduce_scatter, 3>),
    register_custom_operator("HcomAllGather", make_node<all_gather, 1>),
    register_custom_operator("HcomBroadcast", make_node<broadcast, 1>),
    register_custom_operator("HcomSend", make_node<send, 0>),
    register_custom_operator("HcomReceive", make_node<receive, 0>),
};

}  // namespace
}  // namespace belay
