#include "tensor_views.h"

#include <ATen/EmptyTensor.h>

#include "allocator.h"
#include "data_types.h"
#include "formats.h"
#include "host_views.h"

namespace belay::npu {

gert::Shape shape_of(c10::IntArrayRef sizes) {
  TORCH_CHECK(sizes.size() <= gert::Shape::kMaxDimNum, "an operator takes at most ", +gert::Shape::kMaxDimNum,
              " dimensions");
  gert::Shape shape;
  for (const int64_t size : sizes) shape.AppendDim(size);
  return shape;
}

c10::DimVector sizes_of(const TensorView& view) {
  c10::DimVector sizes(view.shape.GetDimNum());
  for (size_t axis = 0; axis < sizes.size(); ++axis) sizes[axis] = view.shape[axis];
  return sizes;
}

TensorView view_of(const at::Tensor& tensor) {
  // ge::DataType and ge::Format number their members as acl does.
  const auto dtype = static_cast<ge::DataType>(acl_type_of(tensor.scalar_type()));
  TORCH_CHECK(static_cast<aclDataType>(dtype) != ACL_DT_UNDEFINED, "no operator takes ",
              tensor.scalar_type());
  if (tensor.is_cpu())
    return host_view(tensor.contiguous().const_data_ptr(), dtype, shape_of(tensor.sizes()));
  if (tensor.is_meta()) {
    // Inference functions take numbers, so a traced graph is specialised to these sizes.
    gert::Shape shape;
    for (const c10::SymInt& size : tensor.sym_sizes()) shape.AppendDim(size.guard_int(__FILE__, __LINE__));
    return dense_view(nullptr, dtype, shape);
  }
  TensorView view{tensor.mutable_data_ptr(), dtype, ge::FORMAT_ND, shape_of(tensor.sizes()),
                  shape_of(tensor.strides())};
  if (const PrivateStorage* tiled = private_storage(tensor.storage())) {
    TORCH_CHECK(tiled->is_whole(tensor),
                "an operator cannot take a part of a tensor in a private format; cast it to ND first");
    view.format = static_cast<ge::Format>(tiled->layout().format());
    view.blocks = shape_of(tiled->layout().storage_shape());
  }
  return view;
}

at::Tensor empty_for(const TensorView& view, c10::Device device, bool will_be_filled) {
  if (device.is_meta())
    return at::detail::empty_meta(sizes_of(view), scalar_type_of(static_cast<aclDataType>(view.dtype)));
  return tensor_over(view, allocate_on(device.index(), view.bytes(),
                                       will_be_filled ? Contents::Anything : Contents::Poison));
}

at::Tensor tensor_over(const TensorView& view, c10::DataPtr data) {
  TORCH_CHECK(!view.is_blocked(),
              "an operator's result is in a private format, which PyTorch cannot take from it");
  const c10::Storage storage({}, view.bytes(), std::move(data), device_allocator(), true);
  return dense_tensor_on(storage, scalar_type_of(static_cast<aclDataType>(view.dtype)), sizes_of(view));
}

}  // namespace belay::npu
