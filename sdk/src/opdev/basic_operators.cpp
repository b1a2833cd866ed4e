// Copies and casts for hand-written aclnn functions. Each movement is a strided view and a copy of it.

#include <cstring>
#include <span>

#include "aclnn_kernels/contiguous.h"
#include "aclnn_kernels/transdata.h"
#include "belay/expression/fused.h"
#include "belay/operator/data_type.h"
#include "logged.h"
#include "runtime/context.h"
#include "runtime/memory.h"
#include "support/error.h"

namespace {

using belay::Error;
using belay::OperatorCall;
using belay::required;
using belay::TensorView;

std::string text_of(const op::Shape& shape) { return op::ToString(shape).GetString(); }

// A blocked tensor is taken as the array that holds it.
TensorView as_stored(const TensorView& view) {
  return view.is_blocked() ? belay::dense_view(view.data, view.dtype, view.blocks) : view;
}

// Unlike copy_view, it converts and allows for overlap. Dense bytes move whatever their type.
void run_copy(const OperatorCall& call) {
  const TensorView to = as_stored(call.outputs.tensors[0]), from = as_stored(call.inputs.tensors[0]);
  if (to.dtype == from.dtype && to.is_dense() && from.is_dense()) {
    std::memmove(to.data, from.data, to.bytes());
  } else {
    convert(belay::array_of(to), belay::array_of(from));
  }
}

void run_clear(const OperatorCall& call) {
  std::memset(call.outputs.tensors[0].data, 0, call.outputs.tensors[0].bytes());
}

const aclTensor* add_copy(aclOpExecutor& steps, const aclTensor* to, const aclTensor* from) {
  if (to->IsEmpty()) return to;
  OperatorCall call{{{steps.use(*from)}}, {{steps.use(*to)}}};
  // Tiling may want to read what is made from the host's values.
  if (to->view.host_copy && from->view.host_copy) {
    run_copy(call);
  } else {
    steps.steps.push_back({{.fused = run_copy}, std::move(call)});
  }
  return to;
}

const aclTensor* dense_copy(aclOpExecutor& steps, const aclTensor* from, op::DataType dtype) {
  const TensorView& view = from->view;
  const aclTensor* copy =
      view.host_copy
          ? steps.AllocHostTensor(view.stored_shape(), view.shape, dtype, view.format, from->original_format)
          : steps.AllocTensor(view.stored_shape(), view.shape, dtype, view.format, from->original_format);
  return add_copy(steps, copy, from);
}

const aclTensor* contiguous(aclOpExecutor& steps, const aclTensor* x) {
  if (x->view.is_blocked()) return x;
  if (!x->view.is_dense()) return dense_copy(steps, x, x->GetDataType());
  const op::Shape& shape = x->GetViewShape();
  return x->GetStorageShape() == shape && x->GetOriginalShape() == shape
             ? x
             : steps.CreateView(x, shape, x->offset);
}

const aclTensor* reshaped(aclOpExecutor& steps, const aclTensor* x, op::Shape shape) {
  const std::span dims(&shape[0], shape.GetDimNum());
  if (const auto open = std::ranges::find(dims, -1); open != dims.end()) {
    *open = 1;
    *open = x->Size() / std::max<int64_t>(shape.GetShapeSize(), 1);
  }
  if (shape.GetShapeSize() != x->Size())
    throw Error("a tensor of {} cannot take the shape {}", text_of(x->GetViewShape()), text_of(shape));
  x = contiguous(steps, x);
  return steps.CreateView(x, shape, x->offset);
}

const aclTensor* strided(aclOpExecutor& steps, const aclTensor* x, const op::Shape& shape,
                         const op::Strides& strides, int64_t skipped = 0) {
  if (x->view.is_blocked()) throw Error("x is in {}", ge::GetFormatName(x->GetStorageFormat()));
  return steps.CreateView(x, shape, x->GetStorageShape(), strides, x->offset + skipped);
}

std::span<const int64_t> for_each_axis(const aclIntArray* list, const char* name, const aclTensor* x) {
  if (required(list, name).Size() != x->GetViewShape().GetDimNum())
    throw Error("{} has {} values, for a shape of {}", name, list->Size(), text_of(x->GetViewShape()));
  return list->values;
}

const aclTensor* tensor_from(const char* api, const aclTensor* x, aclOpExecutor* executor,
                             belay::FunctionRef<const aclTensor*(aclOpExecutor&)> make) {
  const aclTensor* result = nullptr;
  belay::logged_step(executor, [&](aclOpExecutor& steps) {
    try {
      required(x, "the input");
      result = make(steps);
    } catch (const Error& error) {
      throw Error("{}: {}", api, error.what());
    }
  });
  return result;
}

}  // namespace

namespace l0op {

const aclTensor* Contiguous(const aclTensor* x, aclOpExecutor* executor) {
  return tensor_from(__func__, x, executor, [&](aclOpExecutor& steps) { return contiguous(steps, x); });
}

const aclTensor* ViewCopy(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor) {
  return tensor_from(__func__, x, executor, [&](aclOpExecutor& steps) {
    if (required(y, "y").GetDataType() != x->GetDataType() || y->Size() != x->Size())
      throw Error("x is {}, and y is {}", x->ToString().GetString(), y->ToString().GetString());
    if (x == y) return y;
    return add_copy(steps, y,
                    x->GetViewShape() == y->GetViewShape() ? x : reshaped(steps, x, y->GetViewShape()));
  });
}

const aclTensor* Cast(const aclTensor* self, op::DataType dstDtype, aclOpExecutor* executor) {
  return tensor_from(__func__, self, executor, [&](aclOpExecutor& steps) {
    if (self->GetDataType() == dstDtype) return self;
    for (const op::DataType dtype : {self->GetDataType(), dstDtype}) belay::element_type(dtype);
    return dense_copy(steps, self, dstDtype);
  });
}

const aclTensor* Reshape(const aclTensor* x, const op::Shape& shape, aclOpExecutor* executor) {
  return tensor_from(__func__, x, executor, [&](aclOpExecutor& steps) { return reshaped(steps, x, shape); });
}

const aclTensor* Reshape(const aclTensor* x, const aclIntArray* shape, aclOpExecutor* executor) {
  return tensor_from(__func__, x, executor, [&](aclOpExecutor& steps) {
    op::Shape dims;
    op::ToShape(required(shape, "shape").values, dims);
    return reshaped(steps, x, dims);
  });
}

const aclTensor* Transpose(const aclTensor* x, const aclIntArray* perm, aclOpExecutor* executor) {
  return tensor_from(__func__, x, executor, [&](aclOpExecutor& steps) {
    const std::span order = for_each_axis(perm, "perm", x);
    op::Shape shape;
    op::Strides strides;
    for (const int64_t axis : order) {
      if (axis < 0 || axis >= std::ssize(order) || std::ranges::count(order, axis) != 1)
        throw Error("{} is not an order of the axes", perm->ToString().GetString());
      shape.AppendDim(x->GetViewShape()[axis]);
      strides.push_back(x->strides[axis]);
    }
    return dense_copy(steps, strided(steps, x, shape, strides), x->GetDataType());
  });
}

const aclTensor* Slice(const aclTensor* x, const aclIntArray* offsets, const aclIntArray* size,
                       aclOpExecutor* executor) {
  return tensor_from(__func__, x, executor, [&](aclOpExecutor& steps) {
    const std::span starts = for_each_axis(offsets, "offsets", x), sizes = for_each_axis(size, "size", x);
    op::Shape shape;
    int64_t skipped = 0;
    for (size_t axis = 0; axis < starts.size(); ++axis) {
      const int64_t rest = x->GetViewShape()[axis] - starts[axis];
      shape.AppendDim(sizes[axis] == -1 ? rest : sizes[axis]);
      if (starts[axis] < 0 || shape[axis] < 0 || shape[axis] > rest)
        throw Error("the slice leaves {} along axis {}", text_of(x->GetViewShape()), axis);
      skipped += starts[axis] * x->strides[axis];
    }
    return dense_copy(steps, strided(steps, x, shape, x->strides, skipped), x->GetDataType());
  });
}

const aclTensor* Pad(const aclTensor* self, const aclTensor* paddings, aclOpExecutor* executor) {
  return tensor_from(__func__, self, executor, [&](aclOpExecutor& steps) {
    op::Shape shape = self->GetViewShape();
    if (!required(paddings, "paddings").view.host_copy || paddings->Size() != 2 * std::ssize(self->strides))
      throw Error("paddings must be on the host, and have two values for each axis of {}", text_of(shape));
    const aclTensor* widened = dense_copy(steps, paddings, ge::DT_INT64);
    const std::span amounts(static_cast<const int64_t*>(widened->GetData()), widened->Size());
    if (std::ranges::any_of(amounts, [](int64_t amount) { return amount < 0; }))
      throw Error("a padding is negative");
    for (size_t i = 0; i < amounts.size(); ++i) shape[i / 2] += amounts[i];

    const aclTensor* padded = steps.AllocTensor(shape, self->GetDataType(), self->GetStorageFormat());
    steps.steps.push_back({{.fused = run_clear}, {.outputs = {{steps.use(*padded)}}}});
    int64_t skipped = 0;
    for (size_t axis = 0; axis < shape.GetDimNum(); ++axis)
      skipped += amounts[2 * axis] * padded->strides[axis];
    add_copy(steps, strided(steps, padded, self->GetViewShape(), padded->strides, skipped), self);
    return padded;
  });
}

const aclTensor* ReFormat(const aclTensor* x, const op::Format& format, aclOpExecutor* executor) {
  if (x != nullptr && executor != nullptr)
    x = executor->CreateView(x, x->GetViewShape(), x->GetStorageShape(), x->strides, x->offset);
  if (x != nullptr) x->set_formats(format);
  return x;
}

const aclTensor* TransData(const aclTensor* x, op::Format dstPrimaryFormat, int64_t,
                           aclOpExecutor* executor) {
  return tensor_from(__func__, x, executor, [&](aclOpExecutor&) {
    if (op::GetPrimaryFormat(x->GetStorageFormat()) == dstPrimaryFormat) return x;
    throw Error("Belay does not convert {} to {}", ge::GetFormatName(x->GetStorageFormat()),
                ge::GetFormatName(dstPrimaryFormat));
  });
}

}  // namespace l0op

namespace op {

aclnnStatus CopyNpuToNpu(const aclTensor* src, const aclTensor* dst, aclOpExecutor* executor) {
  return l0op::ViewCopy(src, dst, executor) ? ACLNN_SUCCESS : ACLNN_ERR_PARAM_INVALID;
}

const aclTensor* CopyToNpu(const aclTensor* src, aclOpExecutor* executor) {
  return tensor_from(__func__, src, executor, [&](aclOpExecutor& steps) {
    return add_copy(steps, steps.AllocTensor(src->GetViewShape(), src->GetDataType()), src);
  });
}

const aclTensor* CopyToNpuSync(const aclTensor* src, aclOpExecutor* executor) {
  return tensor_from(__func__, src, executor, [&](aclOpExecutor& steps) {
    aclTensor* copy = steps.AllocTensor(src->GetViewShape(), src->GetDataType());
    copy->SetFromWorkspace(false);
    copy->SetStorageAddr(belay::allocate_device(belay::current_device_or_first(), copy->view.bytes()));
    copy_view(copy->view, src->view);
    return copy;
  });
}

}  // namespace op
