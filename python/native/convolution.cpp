// Convolutions. PyTorch sends them to these two operators, which the CPU does not have, so the fallback
// cannot.

#include <ATen/ops/convolution.h>
#include <ATen/ops/convolution_backward.h>
#include <torch/library.h>

#include "allocator.h"
#include "belay/operator/executor.h"
#include "device.h"
#include "formats.h"
#include "host_views.h"
#include "tensor_views.h"
#include "torch_npu/csrc/core/npu/NPUFormat.h"

namespace belay::npu {
namespace {

using Sizes = c10::IntArrayRef;

// The built-in Conv3d takes 16-bit floats in the cube's formats. Gives nothing if it cannot run this call.
std::optional<at::Tensor> convolve_on_cube(const at::Tensor& input, const at::Tensor& weight,
                                           const at::Tensor& bias, Sizes stride, Sizes padding,
                                           Sizes dilation) {
  using at_npu::native::npu_format_cast;
  const OperatorType* conv3d =
      input.dim() == 5 && c10::isReducedFloatingType(input.scalar_type()) && input.itemsize() == 2
          ? look_up_operator("Conv3d")
          : nullptr;
  if (conv3d == nullptr || weight.dtype() != input.dtype()) return std::nullopt;
  std::vector<at::Tensor> inputs = {npu_format_cast(input, ACL_FORMAT_NDC1HWC0),
                                    npu_format_cast(weight, ACL_FRACTAL_Z_3D)};
  if (bias.defined()) inputs.push_back(bias.to(input.scalar_type() == at::kHalf ? at::kHalf : at::kFloat));

  OperatorCall call{
      .attributes = {Attribute(stride.vec()), Attribute(padding.vec()), Attribute(dilation.vec())}};
  for (const at::Tensor& tensor : inputs) call.inputs.tensors.push_back(view_of(tensor));
  infer_outputs(*conv3d, call);
  const at::Tensor output = empty_in_format(sizes_of(call.outputs.tensors[0]), input.options(),
                                            ACL_FORMAT_NDC1HWC0, Contents::Anything);
  call.outputs.tensors[0] = view_of(output);
  CallPlan plan = plan_call(*conv3d, call);
  submit_call(std::move(plan), std::move(call), current_stream(input.device().index()).handle());
  return npu_format_cast(output, ACL_FORMAT_NCDHW);
}

at::Tensor convolve(const at::Tensor& input, const at::Tensor& weight, const std::optional<at::Tensor>& bias,
                    Sizes stride, Sizes padding, Sizes dilation, bool transposed, Sizes output_padding,
                    int64_t groups) {
  const at::Tensor bias_or_none = bias.value_or(at::Tensor());
  const c10::DeviceIndex device = common_device("convolution", {input, weight, bias_or_none});
  if (!transposed && groups == 1) {
    if (auto output = convolve_on_cube(input, weight, bias_or_none, stride, padding, dilation))
      return *output;
  }
  catch_up(device);
  HostViews views(device);
  const HostAllocationsOn on_device(device);
  return views.result(at::convolution(views.view(input, false), views.view(weight, false),
                                      views.view(bias_or_none, false), stride, padding, dilation, transposed,
                                      output_padding, groups));
}

std::tuple<at::Tensor, at::Tensor, at::Tensor> convolve_backward(const at::Tensor& gradient,
                                                                 const at::Tensor& input,
                                                                 const at::Tensor& weight, Sizes stride,
                                                                 Sizes padding, Sizes dilation,
                                                                 bool transposed, Sizes output_padding,
                                                                 int64_t groups, std::array<bool, 3> wanted) {
  const c10::DeviceIndex device = common_device("convolution_backward", {gradient, input, weight});
  catch_up(device);
  HostViews views(device);
  const HostAllocationsOn on_device(device);
  const auto [of_input, of_weight, of_bias] = at::convolution_backward(
      views.view(gradient, false), views.view(input, false), views.view(weight, false), gradient.size(1),
      stride, padding, dilation, transposed, output_padding, groups, wanted);
  return {views.result(of_input), views.result(of_weight), views.result(of_bias)};
}

TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) {
  m.impl("convolution_overrideable", convolve);
  m.impl("convolution_backward_overrideable", convolve_backward);
}

}  // namespace
}  // namespace belay::npu
