#include "belay/runtime/launch.h"

#include <cstring>
#include <string>

#include "belay/runtime/aicpu_launch.h"
#include "belay/support/arithmetic.h"
#include "runtime/context.h"
#include "runtime/run.h"
#include "runtime/status.h"

namespace belay {
namespace {

struct alignas(64) Line {
  std::byte bytes[64];
};

std::vector<Line> copy_of(const void* arguments, size_t bytes) {
  std::vector<Line> copy(ceil_div(bytes, sizeof(Line)));
  if (bytes != 0) std::memcpy(copy.data(), non_null(arguments, "arguments"), bytes);
  return copy;
}

// A launch that owns what it needs, so that it can run after its caller has returned.
class QueuedLaunch {
 public:
  QueuedLaunch(const Kernel& kernel, const Grid& grid, const void* arguments, size_t argument_bytes)
      : kernel_(kernel), grid_(grid), name_(kernel.name), arguments_(copy_of(arguments, argument_bytes)) {}

  void operator()() const {
    Kernel kernel = kernel_;
    kernel.name = name_.c_str();
    run_kernel_now(kernel, grid_, arguments_.data());
  }

 private:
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

// A kernel need not return anything, so its result is not looked at.
void launch_aicpu(const char* name, void (*run)(void (*)(), void*), void (*kernel)(), void* stream,
                  const void* arguments, size_t bytes) {
  status_of(name, [&] {
    find_stream(stream)->submit(
        [=, copy = copy_of(arguments, bytes)]() mutable { run(kernel, copy.data()); });
  });
}

void fail_aicpu_assertion(const char* file, int line, const char* condition) {
  fmt::print("[ASSERT]` {} ' at {}:{}\n", condition, file, line);
  throw StatusError(Status::AicpuKernelFailed, "{}:{}: an AI CPU kernel's assertion `{}' failed", file, line,
                    condition);
}

}  // namespace belay
