// NPUGraph. The runtime records what is queued on a stream. What the binding would do on the host joins that
// record as host steps.

#include "capture.h"

#include <ATen/ops/empty_strided.h>
#include <torch/custom_class.h>

#include "acl/acl_rt.h"
#include "device.h"
#include "fallback.h"

namespace belay::npu {
namespace {

// Spares ordinary calls the stream's lock.
std::atomic<int> open_captures = 0;

struct HostStep {
  std::function<void()> step;
  void operator()() const { step(); }
};

void check_acl(aclError status) { TORCH_CHECK(status == ACL_SUCCESS, aclGetRecentErrMsg()); }

class Capture final : public torch::CustomClassHolder {
 public:
  void begin() {
    TORCH_CHECK(!recording_, "this NPUGraph holds a capture already; reset it first");
    stream_ = &current_stream();
    check_acl(aclmdlRICaptureBegin(stream_->handle(), ACL_MODEL_RI_CAPTURE_MODE_RELAXED));
    recording_ = stream_->recording();
    ++open_captures;
  }

  void end() {
    TORCH_CHECK(stream_ != nullptr, "this NPUGraph is not capturing");
    aclmdlRI model = nullptr;
    --open_captures;
    check_acl(aclmdlRICaptureEnd(std::exchange(stream_, nullptr)->handle(), &model));
    check_acl(aclmdlRIDestroy(model));
  }

  void replay() const {
    TORCH_CHECK(recording_ && stream_ == nullptr, "this NPUGraph has no finished capture to replay");
    const c10::impl::ExcludeDispatchKeyGuard untracked(c10::autograd_dispatch_keyset_with_ADInplaceOrView);
    const c10::impl::ExcludeDispatchKeyGuard no_autocast(c10::autocast_dispatch_keyset);
    Stream& stream = current_stream();
    for (Task& task : recording_->tasks()) {
      if (task.target<HostStep>() != nullptr) {
        task();
      } else {
        stream.submit(std::move(task));
      }
    }
  }

 private:
  Stream* stream_ = nullptr;  // While capturing.
  std::shared_ptr<Recording> recording_;
};

at::Tensor empty_like_on(const at::Tensor& model, c10::Device device) {
  return at::empty_strided(model.sizes(), model.strides(), model.options().device(device));
}

// Calls the operator on the meta device, which tells the shapes of its results and resizes its outputs.
torch::jit::Stack rehearse(const c10::OperatorHandle& op, torch::jit::Stack& arguments) {
  for (c10::IValue& value : arguments) {
    if (value.isDevice()) value = c10::Device(c10::kMeta);
    if (value.isGenerator()) value = c10::IValue();
    value = map_tensors(value, [](const at::Tensor& tensor) {
      return tensor.defined() && tensor.is_privateuseone() ? empty_like_on(tensor, c10::kMeta) : tensor;
    });
  }
  torch::jit::Stack results = arguments;
  try {
    op.redispatchBoxed(c10::DispatchKeySet(c10::DispatchKey::Meta), &results);
  } catch (const std::exception& error) {
    TORCH_CHECK(false, op.operator_name(), " cannot be captured into an NPUGraph: ", error.what());
  }
  return results;
}

std::vector<at::Tensor> tensors_in(c10::ArrayRef<c10::IValue> values) {
  std::vector<at::Tensor> tensors;
  for (const c10::IValue& value : values)
    map_tensors(value, [&](const at::Tensor& tensor) { return tensors.emplace_back(tensor); });
  return tensors;
}

TORCH_LIBRARY_FRAGMENT(belay, m) {
  m.class_<Capture>("Capture")
      .def(torch::init<>())
      .def("begin", &Capture::begin)
      .def("end", &Capture::end)
      .def("replay", &Capture::replay);
  m.def("is_capturing", [] { return is_capturing(-1); });
}

}  // namespace

bool is_capturing(c10::DeviceIndex device) {
  return open_captures != 0 && current_stream(device).recording();
}

void capture_host_step(c10::DeviceIndex device, std::function<void()> step) {
  current_stream(device).submit(HostStep{std::move(step)});
}

void capture_call(const c10::OperatorHandle& op, torch::jit::Stack* stack, c10::Device device) {
  const torch::jit::Stack arguments = torch::jit::pop(*stack, op.schema().arguments().size());
  torch::jit::Stack stand_ins = arguments;
  torch::jit::Stack results = rehearse(op, stand_ins);

  const std::vector<at::Tensor> given = tensors_in(arguments), rehearsed = tensors_in(stand_ins);
  for (size_t i = 0; i < given.size(); ++i) {
    if (given[i].defined() && given[i].sizes() != rehearsed[i].sizes())
      given[i].resize_(rehearsed[i].sizes());
  }
  for (c10::IValue& result : results) {
    result = map_tensors(result, [&](const at::Tensor& tensor) {
      const auto same =
          std::ranges::find_if(rehearsed, [&](const at::Tensor& one) { return one.is_same(tensor); });
      if (same != rehearsed.end()) return given[same - rehearsed.begin()];
      return tensor.defined() ? empty_like_on(tensor, device) : tensor;
    });
  }
  capture_host_step(device.index(), [op, arguments, places = tensors_in(results)] {
    torch::jit::Stack values = arguments;
    run_on_cpu(op, &values);
    const std::vector<at::Tensor> computed = tensors_in(values);
    for (size_t i = 0; i < places.size(); ++i) {
      if (places[i].defined() && !places[i].is_same(computed[i])) places[i].copy_(computed[i]);
    }
  });
  stack->insert(stack->end(), results.begin(), results.end());
}

}  // namespace belay::npu
