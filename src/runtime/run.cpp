#include "runtime/run.h"

#include <cstdio>
#include <mutex>

#include "device/core.h"
#include "runtime/crash.h"
#include "runtime/platform.h"
#include "runtime/process.h"
#include "runtime/status.h"
#include "support/settings.h"

namespace belay {
namespace {

constexpr uint32_t kMostBlocks = 65535;

// Prints the first few faults, and keeps the first error.
class FaultPrinter : public LaunchObserver {
 public:
  void on_fault(const Core& core, const Fault& fault) override {
    const bool is_error = fault.severity == Severity::Error;
    const std::string text =
        fmt::format("{}: [{}] {}\n  kernel {}, {}", is_error ? "error" : "warning", name_of(fault.rule),
                    fault.message, core.launch().kernel.name, core.name());
    const std::lock_guard lock(mutex_);
    if (printed_++ < kMostPrinted) std::fprintf(stderr, "%s\n", text.c_str());
    if (is_error && first_error.empty()) first_error = text;
  }

  std::string first_error;

 private:
  static constexpr uint64_t kMostPrinted = 4;

  std::mutex mutex_;
  uint64_t printed_ = 0;
};

const Chip& chip_to_launch_on(const Kernel& kernel, const Grid& grid) {
  try {
    const bool is_simt = grid.simt_blocks.x != 0;
    if (grid.blocks == 0 || (grid.blocks > kMostBlocks && !is_simt)) {
      throw Error("it was given {} blocks, outside [1, {}]", grid.blocks, kMostBlocks);
    }
    return chip_for(kernel.arch);
  } catch (const Error& error) {
    throw Error("kernel {} cannot be launched: {}", kernel.name, error.what());
  }
}

}  // namespace

void run_kernel_now(const Kernel& kernel, const Grid& grid, const void* arguments) {
  claim_process();
  const Chip& chip = chip_to_launch_on(kernel, grid);
  FaultPrinter printer;
  LaunchObserver* const observers[] = {&crash_catcher(), &printer};
  execute({chip, kernel, grid, arguments, observers, settings().threads});
  if (!printer.first_error.empty()) throw StatusError(Status::KernelFailed, "{}", printer.first_error);
}

}  // namespace belay
