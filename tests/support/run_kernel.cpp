#include "support/run_kernel.h"

#include <mutex>

#include "device/launch.h"

namespace belay::testing {
namespace {

class FaultCollector : public LaunchObserver {
 public:
  void on_fault(const Core&, const Fault& fault) override {
    const std::lock_guard lock(mutex_);
    faults.push_back(fault);
  }

  std::vector<Fault> faults;

 private:
  std::mutex mutex_;
};

std::string describe(const std::vector<Fault>& faults) {
  std::string text;
  for (const Fault& fault : faults) text += fmt::format("\n[{}] {}", name_of(fault.rule), fault.message);
  return text;
}

}  // namespace

std::vector<Fault> faults_of(const KernelShape& shape, const std::function<void()>& body) {
  const KernelEntry entry = [](const void* f) { (*static_cast<const std::function<void()>*>(f))(); };
  const Kernel kernel{"test", shape.arch, shape.cubes_per_block, shape.vectors_per_block,
                      entry,  entry,      shape.auto_sync};
  FaultCollector collector;
  LaunchObserver* const observers[] = {&collector};
  execute({default_chip(shape.arch), kernel, Grid{shape.blocks}, &body, observers, shape.threads});
  return std::move(collector.faults);
}

void run_kernel(const KernelShape& shape, const std::function<void()>& body) {
  const auto faults = faults_of(shape, body);
  EXPECT_TRUE(faults.empty()) << describe(faults);
}

::testing::AssertionResult reports(const std::vector<Fault>& faults, Rule rule, const std::string& text) {
  bool mentioned = false;
  bool same_rule = true;
  for (const Fault& fault : faults) {
    mentioned |= fault.message.find(text) != std::string::npos;
    same_rule &= fault.rule == rule;
  }
  if (mentioned && same_rule) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "expected [" << name_of(rule) << "] with '" << text << "', found "
                                       << faults.size() << describe(faults);
}

}  // namespace belay::testing
