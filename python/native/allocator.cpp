#include "allocator.h"

#include <c10/core/CPUAllocator.h>
#include <c10/core/CachingDeviceAllocator.h>

#include <cstring>

#include "capture.h"
#include "device.h"
#include "runtime/handles.h"

namespace belay::npu {
namespace {

// When this much is waiting to be freed, the host stops running ahead of its stream.
constexpr uint64_t kMostAwaitedBytes = 64 << 20;
constexpr c10::DeviceIndex kNoDevice = -1;

std::atomic<uint64_t> awaited_bytes = 0;
thread_local c10::DeviceIndex host_allocations_device = kNoDevice;

// Lets go of `owner` when every stream has done what it has now.
void release_in_stream_order(const std::shared_ptr<void>& owner) {
  for (const auto& stream : Handles<Stream>::all()) {
    if (!stream->is_idle()) stream->submit([owner] {});
  }
}

void free_in_stream_order(void* data) {
  if (data == nullptr || is_forked_child()) return;
  if (Stream::are_all_idle()) return free_device(data, Reuse::AtOnce);
  const uint64_t bytes = find_allocation(data)->extent.size();
  awaited_bytes += bytes;
  release_in_stream_order(std::shared_ptr<void>(data, [bytes](void* awaited) {
    free_device(awaited, Reuse::AtOnce);
    awaited_bytes -= bytes;
  }));
}

class DeviceAllocator final : public c10::DeviceAllocator {
 public:
  c10::DataPtr allocate(size_t bytes) override {
    return allocate_on(resolve_device(-1), bytes, Contents::Poison);
  }
  c10::DeleterFnPtr raw_deleter() const override { return free_in_stream_order; }
  void copy_data(void* to, const void* from, size_t bytes) const override {
    catch_up(-1);
    default_copy_data(to, from, bytes);
  }

  bool initialized() override { return true; }
  void emptyCache(c10::MempoolId_t) override {
    claim_process();
    trim_global_memory();
  }
  // Freeing waits for every stream anyway.
  void recordStream(const c10::DataPtr&, c10::Stream) override {}
  void resetAccumulatedStats(c10::DeviceIndex) override {}
  void resetPeakStats(c10::DeviceIndex device) override { reset_peak_memory_use(resolve_device(device)); }

  c10::CachingDeviceAllocator::DeviceStats getDeviceStats(c10::DeviceIndex device) override {
    const MemoryUse use = settled_use(device);
    c10::CachingDeviceAllocator::DeviceStats stats;
    for (auto* bytes :
         {&stats.allocated_bytes, &stats.reserved_bytes, &stats.active_bytes, &stats.requested_bytes}) {
      bytes->front().current = static_cast<int64_t>(use.bytes);
      bytes->front().peak = static_cast<int64_t>(use.peak_bytes);
    }
    return stats;
  }

  std::pair<size_t, size_t> getMemoryInfo(c10::DeviceIndex device) override {
    const MemoryUse use = settled_use(device);
    return {use.total_bytes - use.bytes, use.total_bytes};
  }

 private:
  static MemoryUse settled_use(c10::DeviceIndex device) {
    if (awaited_bytes != 0) catch_up(device);
    return memory_use(resolve_device(device));
  }
};

class PinnedAllocator final : public c10::Allocator {
 public:
  c10::DataPtr allocate(size_t bytes) override {
    void* data = allocate_pinned(bytes);
    return {data, data, release, c10::kCPU};
  }
  void copy_data(void* to, const void* from, size_t bytes) const override {
    default_copy_data(to, from, bytes);
  }

 private:
  static void release(void* data) {
    if (!is_forked_child()) free_pinned(data);
  }
};

// Stands in for PyTorch's CPU allocator, and passes everything on to it outside HostAllocationsOn.
class HostAllocator final : public c10::Allocator {
 public:
  HostAllocator() { c10::SetCPUAllocator(this, 1); }

  c10::DataPtr allocate(size_t bytes) override {
    if (host_allocations_device == kNoDevice) return kOriginal->allocate(bytes);
    c10::DataPtr memory = allocate_on(host_allocations_device, bytes, Contents::Anything);
    memory.unsafe_set_device(c10::kCPU);
    return memory;
  }
  c10::DeleterFnPtr raw_deleter() const override {
    return [](void* data) {
      find_allocation(data) ? free_in_stream_order(data) : kOriginal->raw_deallocate(data);
    };
  }
  void copy_data(void* to, const void* from, size_t bytes) const override {
    default_copy_data(to, from, bytes);
  }

 private:
  static inline c10::Allocator* const kOriginal = c10::GetCPUAllocator();
};

[[maybe_unused]] const bool allocators_registered = [] {
  c10::SetAllocator(kNpu, device_allocator());
  return new HostAllocator != nullptr;
}();

}  // namespace

c10::DataPtr allocate_on(c10::DeviceIndex device, size_t bytes, Contents contents) {
  Stream& stream = current_stream(device);
  if (bytes == 0) return {nullptr, nullptr, free_in_stream_order, {kNpu, device}};
  if (awaited_bytes > kMostAwaitedBytes) stream.wait_for(stream.end());
  try {
    void* data = allocate_device(device, bytes, Padding::Pool, contents);
    if (!is_capturing(device)) return {data, data, free_in_stream_order, {kNpu, device}};
    // The graph uses the memory at each replay, whatever becomes of the tensor.
    const std::shared_ptr<void> owner(data, free_in_stream_order);
    capture_host_step(device, [owner] {});
    return hold(data, owner, device);
  } catch (const Error& error) {
    C10_THROW_ERROR(OutOfMemoryError, fmt::format("NPU {}", error.what()));
  }
}

c10::DataPtr hold(void* data, std::shared_ptr<void> owner, c10::DeviceIndex device) {
  auto release = [owner = new std::shared_ptr<void>(std::move(owner))](void*) {
    if (is_forked_child()) return;
    release_in_stream_order(*owner);
    delete owner;
  };
  return c10::InefficientStdFunctionContext::makeDataPtr(data, release, {kNpu, device});
}

c10::Allocator* device_allocator() {
  static auto* const allocator = new DeviceAllocator;
  return allocator;
}

c10::Allocator* pinned_allocator() {
  static auto* const allocator = new PinnedAllocator;
  return allocator;
}

HostAllocationsOn::HostAllocationsOn(c10::DeviceIndex device)
    : earlier_(std::exchange(host_allocations_device, device)) {}

HostAllocationsOn::~HostAllocationsOn() { host_allocations_device = earlier_; }

c10::DataPtr adopt(c10::DataPtr& host, size_t bytes, c10::DeviceIndex device) {
  if (host.get_deleter() == free_in_stream_order) {
    host.unsafe_set_device({kNpu, device});
    return std::move(host);
  }
  c10::DataPtr copy = allocate_on(device, bytes, Contents::Anything);
  if (bytes != 0) std::memcpy(copy.get(), host.get(), bytes);
  return copy;
}

}  // namespace belay::npu
