// torch.ops.example.scaled_add, on the device and on the meta tensors that torch.compile traces with.

#include <ATen/core/Tensor.h>
#include <torch/library.h>

#include "kernel.h"
#include "torch_npu/csrc/core/npu/NPUStream.h"

namespace {

// Serves as the Meta kernel too, so tracing refuses what running would.
at::Tensor make_result(const at::Tensor& x, const at::Tensor& y, double /*alpha*/) {
  TORCH_CHECK(x.device() == y.device(), "x is on ", x.device(), " and y on ", y.device());
  TORCH_CHECK(x.scalar_type() == at::kFloat && y.scalar_type() == at::kFloat, "x and y must be float32");
  TORCH_CHECK(x.sym_sizes() == y.sym_sizes(), "x has sizes ", x.sym_sizes(), " and y ", y.sym_sizes());
  return x.new_empty_symint(x.sym_sizes());
}

at::Tensor scaled_add(const at::Tensor& x, const at::Tensor& y, double alpha) {
  const c10::DeviceGuard guard(x.device());
  const at::Tensor z = make_result(x, y, alpha);
  const at::Tensor dense_x = x.contiguous();
  const at::Tensor dense_y = y.contiguous();
  launch_scaled_add(dense_x.data_ptr(), dense_y.data_ptr(), z.data_ptr(), static_cast<float>(alpha),
                    z.numel(), c10_npu::getCurrentNPUStream().stream());
  return z;
}

}  // namespace

TORCH_LIBRARY(example, m) {
  m.def("scaled_add(Tensor x, Tensor y, float alpha) -> Tensor");
  m.impl("scaled_add", c10::DispatchKey::PrivateUse1, scaled_add);
  m.impl("scaled_add", c10::DispatchKey::Meta, make_result);
}
