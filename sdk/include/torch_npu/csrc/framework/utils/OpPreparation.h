#pragma once

#include "torch_npu/csrc/core/npu/NPUFormat.h"
#include "torch_npu/csrc/framework/OpCommand.h"

namespace at_npu {
namespace native {

class OpPreparation {
 public:
  static at::Tensor apply_tensor_with_format(c10::IntArrayRef sizes, const c10::TensorOptions& options,
                                             int64_t format, bool keep_format = false) {
    return empty_with_format(sizes, options, format, keep_format);
  }
  static at::Tensor apply_tensor_without_format(c10::IntArrayRef sizes, const c10::TensorOptions& options) {
    return empty_with_format(sizes, options, ACL_FORMAT_ND);
  }
  static at::Tensor apply_tensor_without_format(const at::Tensor& like) {
    return apply_tensor_without_format(like.sizes(), like.options());
  }
  static at::Tensor apply_tensor(const at::Tensor& like) {
    return apply_tensor_with_format(like.sizes(), like.options(), get_npu_format(like));
  }
  static at::Tensor unsafe_empty_workspace(uint64_t bytes) {
    return apply_tensor_without_format({static_cast<int64_t>(bytes)},
                                       c10::TensorOptions(c10::DeviceType::PrivateUse1).dtype(at::kByte));
  }
  static aclDataType convert_to_acl_data_type(const at::ScalarType& type);
};

}  // namespace native
}  // namespace at_npu
