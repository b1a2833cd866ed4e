// Private formats. A tensor keeps its logical sizes, and its storage holds the tiled layout.
#pragma once

#include <ATen/core/Tensor.h>

#include <vector>

#include "acl/acl.h"

namespace at_npu {
namespace native {

int64_t get_npu_format(const at::Tensor& self);
std::vector<int64_t> get_npu_storage_sizes(const at::Tensor& self);
at::Tensor npu_format_cast(const at::Tensor& self, int64_t acl_format);
at::Tensor empty_with_format(c10::IntArrayRef sizes, const c10::TensorOptions& options, int64_t format,
                             bool keep_format = false);

}  // namespace native
}  // namespace at_npu
