#include "runtime/run.h"

#include "check/launch_checker.h"
#include "check/process_report.h"
#include "runtime/crash.h"
#include "runtime/platform.h"
#include "runtime/process.h"
#include "runtime/status.h"
#include "runtime/watchdog.h"
#include "support/settings.h"
#include "trace/process_trace.h"

namespace belay {
namespace {

constexpr uint32_t kMostBlocks = 65535;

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

void run_kernel_now(const Kernel& kernel, const Grid& grid, const void* arguments, HostMemory host_memory) {
  claim_process();
  const Chip& chip = chip_to_launch_on(kernel, grid);
  prepare_process_report();
  Launch launch{chip, kernel, grid, arguments, {}, settings().threads};
  LaunchChecker checker(settings().check, host_memory);
  const std::unique_ptr<LaunchTracer> tracer = start_trace(launch);
  if (tracer) checker.show_threads();
  LaunchObserver* const observers[] = {&crash_catcher(), &checker, tracer.get()};
  launch.observers = std::span(observers).first(tracer ? 3 : 2);

  const WatchedLaunch watched(kernel.name);
  const bool completed = execute(launch);
  if (tracer) finish_trace(*tracer);
  const std::string errors = report_launch(kernel.name, settings().check, checker.faults());
  if (!errors.empty() || !completed) {
    throw StatusError(kernel.cubes_per_block == 0 ? Status::VectorKernelFailed : Status::KernelFailed,
                      "kernel {} failed\n{}", kernel.name, errors);
  }
}

}  // namespace belay
