#include "generator.h"

#include <ATen/CPUGeneratorImpl.h>

#include "device.h"

namespace belay::npu {
namespace {

class Generator final : public c10::GeneratorImpl {
 public:
  Generator(c10::DeviceIndex device, at::Generator engine)
      : GeneratorImpl({kNpu, device}, c10::DispatchKeySet(c10::DispatchKey::PrivateUse1)),
        engine(std::move(engine)) {}

  void set_current_seed(uint64_t seed) override { engine.set_current_seed(seed); }
  uint64_t current_seed() const override { return engine.current_seed(); }
  uint64_t seed() override { return engine.seed(); }
  void set_offset(uint64_t offset) override { engine.set_offset(offset); }
  uint64_t get_offset() const override { return engine.get_offset(); }
  void set_state(const c10::TensorImpl& state) override { engine.unsafeGetGeneratorImpl()->set_state(state); }
  c10::intrusive_ptr<c10::TensorImpl> get_state() const override {
    return engine.unsafeGetGeneratorImpl()->get_state();
  }

  at::Generator engine;

 private:
  Generator* clone_impl() const override { return new Generator(device().index(), engine.clone()); }
};

}  // namespace

at::Generator new_generator(c10::DeviceIndex device) {
  return at::make_generator<Generator>(resolve_device(device), at::detail::createCPUGenerator());
}

const at::Generator& default_generator(c10::DeviceIndex device) {
  static const auto* const generators = [] {
    const auto count = static_cast<c10::DeviceIndex>(device_count());
    auto* all = new std::vector<at::Generator>;
    for (c10::DeviceIndex index = 0; index < count; ++index) all->push_back(new_generator(index));
    return all;
  }();
  return (*generators)[resolve_device(device)];
}

const at::Generator& engine_of(const at::Generator& generator) {
  TORCH_CHECK(generator.device().type() == kNpu, "Expected a 'npu' device type for generator but found '",
              generator.device().type(), "'");
  return static_cast<const Generator*>(generator.unsafeGetGeneratorImpl())->engine;
}

}  // namespace belay::npu
