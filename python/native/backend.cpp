// Introduces the device to PyTorch, and gives the Python package what PyTorch's generic API does not. That
// goes through operators, so the library is tied to no Python version and needs none of the binding headers.

#include <ATen/detail/PrivateUse1HooksInterface.h>
#include <torch/library.h>

#include <cstring>

#include "allocator.h"
#include "device.h"
#include "generator.h"
#include "runtime/platform.h"
#include "runtime/process.h"
#include "torch_npu/csrc/core/npu/NPUStream.h"

namespace belay::npu {
namespace {

class Hooks final : public at::PrivateUse1HooksInterface {
 public:
  bool isBuilt() const override { return true; }
  bool isAvailable() const override { return true; }
  bool hasPrimaryContext(c10::DeviceIndex) const override { return is_in_use() && !is_forked_child(); }

  c10::DeviceIndex deviceCount() const override { return c10_npu::device_count(); }
  c10::DeviceIndex getCurrentDevice() const override { return c10_npu::current_device(); }
  void setCurrentDevice(c10::DeviceIndex device) const override { c10_npu::set_device(device); }
  c10::DeviceIndex exchangeDevice(c10::DeviceIndex device) const override {
    return c10::impl::getDeviceGuardImpl(kNpu)->exchangeDevice({kNpu, device}).index();
  }
  c10::DeviceIndex maybeExchangeDevice(c10::DeviceIndex device) const override {
    return exchangeDevice(device);
  }

  const at::Generator& getDefaultGenerator(c10::DeviceIndex device) const override {
    return default_generator(device);
  }
  at::Generator getNewGenerator(c10::DeviceIndex device) const override { return new_generator(device); }

  c10::Allocator* getPinnedMemoryAllocator() const override { return pinned_allocator(); }
  bool isPinnedPtr(const void* data) const override {
    const auto allocation = find_allocation(data);
    return allocation && allocation->device == kHostDevice;
  }
  c10::Device getDeviceFromPtr(void* data) const override {
    const auto allocation = find_allocation(data);
    TORCH_CHECK(allocation && allocation->device != kHostDevice, data, " is not npu memory");
    return {kNpu, static_cast<c10::DeviceIndex>(allocation->device)};
  }

  void resizePrivateUse1Bytes(const c10::Storage& storage, size_t bytes) const override {
    TORCH_CHECK(storage.resizable(), "the storage cannot be resized");
    catch_up(storage.device().index());
    c10::DataPtr resized = allocate_on(storage.device().index(), bytes, Contents::Poison);
    if (const size_t kept = std::min(bytes, storage.nbytes()))
      std::memcpy(resized.get(), storage.data(), kept);
    storage.set_data_ptr_noswap(std::move(resized));
    storage.set_nbytes(bytes);
  }
};

c10::Dict<std::string, int64_t> chip_properties() {
  const Chip& chip = current_chip();
  c10::Dict<std::string, int64_t> properties;
  properties.insert("total_memory", static_cast<int64_t>(global_memory_bytes(chip)));
  properties.insert("L2_cache_size", static_cast<int64_t>(l2_cache_bytes(chip)));
  properties.insert("cube_core_num", chip.cube_cores);
  properties.insert("vector_core_num", chip.vector_cores);
  return properties;
}

TORCH_LIBRARY_FRAGMENT(belay, m) {
  c10::register_privateuse1_backend("npu");
  at::RegisterPrivateUse1HooksInterface(new Hooks);

  m.def("device_count", [] { return int64_t{device_count()}; });
  m.def("is_in_use", is_in_use);
  m.def("is_forked_child", is_forked_child);
  m.def("set_device",
        [](int64_t device) { c10_npu::set_device(static_cast<c10::DeviceIndex>(checked_device(device))); });
  m.def("default_generator", [](int64_t device) {
    return default_generator(static_cast<c10::DeviceIndex>(checked_device(device)));
  });
  m.def("chip_name", [] { return std::string(current_chip().name); });
  m.def("chip_properties", chip_properties);
}

}  // namespace
}  // namespace belay::npu
