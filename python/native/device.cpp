// Devices, streams and events, as PyTorch and extensions reach them.

#include "device.h"

#include <c10/core/impl/DeviceGuardImplInterface.h>

#include "capture.h"
#include "runtime/event.h"
#include "runtime/process.h"
#include "support/settings.h"
#include "torch_npu/csrc/framework/OpCommand.h"

namespace belay::npu {
namespace {

// PyTorch never destroys a stream, so it hands out a fixed set in turn. A stream's id is its place here.
class StreamPool {
 public:
  static constexpr c10::StreamId kDefault = 0;
  static constexpr c10::StreamId kOthers = 32;

  explicit StreamPool(int device) {
    streams_.push_back(Context::primary(device)->default_stream());
    while (streams_.size() <= kOthers) streams_.push_back(Stream::create(device));
  }

  Stream& at(c10::StreamId id) const { return *streams_.at(id); }
  c10::StreamId next() { return 1 + handed_out_++ % kOthers; }

 private:
  std::vector<std::shared_ptr<Stream>> streams_;
  std::atomic<c10::StreamId> handed_out_ = 0;
};

std::atomic<bool> in_use = false;
thread_local c10::DeviceIndex current_index = 0;
thread_local c10::StreamId current_ids[kMostDevices];

// Nothing starts before the first real use, so that a process may import the module and still fork.
StreamPool& pool_of(c10::DeviceIndex device) {
  static std::once_flag created[kMostDevices];
  static StreamPool* pools[kMostDevices];
  claim_process();
  std::call_once(created[checked_device(device)], [device] {
    set_default_device(0);
    pools[device] = new StreamPool(device);
    in_use = true;
  });
  return *pools[device];
}

c10::Stream named(c10::DeviceIndex device, c10::StreamId id) {
  return c10::Stream(c10::Stream::UNSAFE, {kNpu, device}, id);
}

Event& event_at(void* event) { return *static_cast<Event*>(event); }

class Guard final : public c10::impl::DeviceGuardImplInterface {
 public:
  c10::DeviceType type() const override { return kNpu; }
  c10::DeviceIndex deviceCount() const noexcept override { return c10_npu::device_count(); }
  c10::Device getDevice() const override { return {kNpu, current_index}; }

  void setDevice(c10::Device device) const override {
    if (device.index() == current_index || !device.has_index()) return;
    set_current_context(Context::primary(device.index()).get());
    current_index = device.index();
  }
  void uncheckedSetDevice(c10::Device device) const noexcept override {
    if (!is_forked_child()) setDevice(device);
  }
  c10::Device exchangeDevice(c10::Device device) const override {
    const c10::Device earlier = getDevice();
    setDevice(device);
    return earlier;
  }
  void synchronizeDevice(c10::DeviceIndex device) const override {
    synchronize_device(resolve_device(device));
  }

  c10::Stream getStream(c10::Device device) const override {
    return c10_npu::getCurrentNPUStream(device.index());
  }
  c10::Stream getDefaultStream(c10::Device device) const override {
    return c10_npu::getDefaultNPUStream(device.index());
  }
  c10::Stream getNewStream(c10::Device device, int) const override {
    return c10_npu::getNPUStreamFromPool(device.index());
  }
  c10::Stream getStreamFromGlobalPool(c10::Device device, bool) const override {
    return getNewStream(device, 0);
  }
  c10::Stream exchangeStream(c10::Stream stream) const override {
    const c10::DeviceIndex device = resolve_device(stream.device_index());
    return named(device, std::exchange(current_ids[device], stream.id()));
  }
  void* getStreamNativeHandle(c10::Stream stream) const override { return stream_of(stream).handle(); }
  bool queryStream(const c10::Stream& stream) const override { return stream_of(stream).is_idle(); }
  void synchronizeStream(const c10::Stream& stream) const override { stream_of(stream).synchronize(); }

  void record(void** event, const c10::Stream& stream, c10::DeviceIndex, c10::EventFlag) const override {
    if (*event == nullptr) *event = new Event;
    event_at(*event).record(stream_of(stream));
  }
  void block(void* event, const c10::Stream& stream) const override {
    if (event != nullptr) event_at(event).block(stream_of(stream));
  }
  bool queryEvent(void* event) const override { return event == nullptr || event_at(event).is_complete(); }
  void synchronizeEvent(void* event) const override {
    if (event != nullptr) event_at(event).synchronize();
  }
  double elapsedTime(void* start, void* end, c10::DeviceIndex) const override {
    for (void* event : {start, end}) event_at(event).synchronize();
    return std::chrono::duration<double, std::milli>(event_at(end).time() - event_at(start).time()).count();
  }
  void destroyEvent(void* event, c10::DeviceIndex) const noexcept override {
    delete static_cast<Event*>(event);
  }
};

C10_REGISTER_GUARD_IMPL(PrivateUse1, Guard);

}  // namespace

c10::DeviceIndex resolve_device(c10::DeviceIndex device) {
  return device < 0 ? current_index : static_cast<c10::DeviceIndex>(checked_device(device));
}

c10::DeviceIndex common_device(const char* operation, c10::ArrayRef<at::Tensor> tensors) {
  std::optional<c10::Device> common;
  for (const at::Tensor& tensor : tensors) {
    if (!tensor.defined()) continue;
    TORCH_CHECK(tensor.is_privateuseone() && tensor.device() == common.value_or(tensor.device()),
                "Expected all tensors to be on the same device, an npu, but ", operation, " has one on ",
                tensor.device());
    common = tensor.device();
  }
  return resolve_device(common ? common->index() : -1);
}

Stream& stream_of(const c10::Stream& stream) { return pool_of(stream.device_index()).at(stream.id()); }

Stream& current_stream(c10::DeviceIndex device) { return stream_of(c10_npu::getCurrentNPUStream(device)); }

void catch_up(c10::DeviceIndex device) {
  TORCH_CHECK(!is_capturing(device),
              "this call waits for the stream, and so cannot be captured into an NPUGraph");
  current_stream(device).synchronize();
}

bool is_in_use() { return in_use; }

}  // namespace belay::npu

namespace c10_npu {

using namespace belay::npu;

c10::DeviceIndex device_count() noexcept { return static_cast<c10::DeviceIndex>(belay::device_count()); }

c10::DeviceIndex current_device() { return current_index; }

void set_device(c10::DeviceIndex device) {
  pool_of(device);
  Guard().setDevice({kNpu, device});
}

void device_synchronize() { belay::synchronize_device(current_index); }

aclrtStream NPUStream::stream(bool) const { return stream_of(stream_).handle(); }

NPUStream getCurrentNPUStream(c10::DeviceIndex device) {
  device = resolve_device(device);
  return NPUStream(named(device, current_ids[device]));
}

NPUStream getDefaultNPUStream(c10::DeviceIndex device) {
  return NPUStream(named(resolve_device(device), StreamPool::kDefault));
}

NPUStream getNPUStreamFromPool(c10::DeviceIndex device) {
  device = resolve_device(device);
  return NPUStream(named(device, pool_of(device).next()));
}

void setCurrentNPUStream(NPUStream stream) { Guard().exchangeStream(stream); }

}  // namespace c10_npu

void at_npu::native::OpCommand::RunOpApiV2(const std::string& name, const PROC_FUNC& function, bool sync) {
  TORCH_CHECK(function, "OpCommand ", name, " has no handler");
  const int status = function();
  const char* cause = status != 0 ? aclGetRecentErrMsg() : nullptr;
  TORCH_CHECK(status == 0, name, " failed with status ", status, ". ", cause != nullptr ? cause : "");
  if (sync) belay::npu::catch_up(-1);
}
