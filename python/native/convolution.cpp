// Convolutions. PyTorch sends them to these two operators, which the CPU does not have, so the fallback
// cannot.

#include <ATen/ops/convolution.h>
#include <ATen/ops/convolution_backward.h>
#include <torch/library.h>

#include "allocator.h"
#include "device.h"
#include "host_views.h"

namespace belay::npu {
namespace {

using Sizes = c10::IntArrayRef;

at::Tensor convolve(const at::Tensor& input, const at::Tensor& weight, const std::optional<at::Tensor>& bias,
                    Sizes stride, Sizes padding, Sizes dilation, bool transposed, Sizes output_padding,
                    int64_t groups) {
  const at::Tensor bias_or_none = bias.value_or(at::Tensor());
  const c10::DeviceIndex device = common_device("convolution", {input, weight, bias_or_none});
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
