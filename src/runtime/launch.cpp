#include "belay/runtime/launch.h"

#include <cstring>
#include <string>

#include "belay/support/arithmetic.h"
#include "runtime/context.h"
#include "runtime/run.h"
#include "runtime/status.h"

namespace belay {
namespace {

// A launch that owns what it needs, so that it can run after its caller has returned.
class QueuedLaunch {
 public:
  QueuedLaunch(const Kernel& kernel, const Grid& grid, const void* arguments, size_t argument_bytes)
      : kernel_(kernel), grid_(grid), name_(kernel.name), arguments_(ceil_div(argument_bytes, sizeof(Line))) {
    if (argument_bytes != 0) std::memcpy(arguments_.data(), non_null(arguments, "arguments"), argument_bytes);
  }

  void operator()() const {
    Kernel kernel = kernel_;
    kernel.name = name_.c_str();
    run_kernel_now(kernel, grid_, arguments_.data());
  }

 private:
  struct alignas(64) Line {
    std::byte bytes[64];
  };

  Kernel kernel_;
  Grid grid_;
  std::string name_;
  std::vector<Line> arguments_;
};

}  // namespace

// What is wrong with the launch itself also waits for the synchronisation, since <<<>>> returns no status.
int launch_kernel(const Kernel& kernel, const Grid& grid, void* stream, const void* arguments,
                  size_t argument_bytes) {
  return status_of(kernel.name, [&] {
    find_stream(stream)->submit(QueuedLaunch(kernel, grid, arguments, argument_bytes));
  });
}

}  // namespace belay
