#include "support/launch.h"

#include "check/launch_checker.h"
#include "device/launch.h"
#include "support/error.h"
#include "support/settings.h"

namespace belay::bench {
void launch(const LaunchOptions& options, const std::function<void()>& body) {
  const KernelEntry entry = [](const void* f) { (*static_cast<const std::function<void()>*>(f))(); };
  const bool cube = options.kind == CoreKind::Cube;
  const Kernel kernel{"benchmark", options.arch, cube, !cube, entry, entry, true};
  LaunchChecker checker(options.check);
  LaunchObserver* const observers[] = {&checker};
  execute({default_chip(options.arch),
           kernel,
           {options.blocks},
           &body,
           observers,
           options.threads ? options.threads : settings().threads});
  const auto faults = checker.faults();
  if (!faults.empty()) throw Error("the benchmark's kernel is faulty: {}", faults.front().fault.message);
}

}  // namespace belay::bench
