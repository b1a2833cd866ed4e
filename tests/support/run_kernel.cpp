#include "support/run_kernel.h"

#include "check/launch_checker.h"
#include "support/test_launch.h"

namespace belay::testing {
namespace {

std::string describe(const std::vector<Fault>& faults) {
  std::string text;
  for (const Fault& fault : faults) text += fmt::format("\n[{}] {}", name_of(fault.rule), fault.message);
  return text;
}

}  // namespace

std::vector<Fault> faults_of(const KernelShape& shape, const std::function<void()>& body) {
  LaunchChecker checker(true);
  TestLaunch(shape, body).run({&checker});
  std::vector<Fault> faults;
  for (LaunchFault& folded : checker.faults()) faults.push_back(std::move(folded.fault));
  return faults;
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
