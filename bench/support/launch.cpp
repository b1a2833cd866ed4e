#include "support/launch.h"

#include <atomic>

#include "device/launch.h"
#include "support/error.h"
#include "support/settings.h"

namespace belay::bench {
namespace {

class FirstFault : public LaunchObserver {
 public:
  void on_fault(const Core&, const Fault& fault) override {
    if (!found.exchange(true)) message = fault.message;
  }

  std::atomic<bool> found = false;
  std::string message;
};

}  // namespace

void launch(const LaunchOptions& options, const std::function<void()>& body) {
  const KernelEntry entry = [](const void* f) { (*static_cast<const std::function<void()>*>(f))(); };
  const bool cube = options.kind == CoreKind::Cube;
  const Kernel kernel{"benchmark", options.arch, cube, !cube, entry, entry, true};
  FirstFault first;
  LaunchObserver* const observers[] = {&first};
  execute({default_chip(options.arch),
           kernel,
           {options.blocks},
           &body,
           observers,
           options.threads ? options.threads : settings().threads});
  if (first.found) throw Error("the benchmark's kernel is faulty: {}", first.message);
}

}  // namespace belay::bench
