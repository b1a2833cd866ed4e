#include "belay/runtime/kernel_stub.h"

#include <cstring>
#include <exception>

#include "belay/runtime/launch.h"
#include "device/core.h"
#include "runtime/run.h"
#include "runtime/status.h"

namespace belay {
namespace {

thread_local PendingLaunch* pending = nullptr;
thread_local int latest_status = 0;

// These are mistakes that the vendor's compiler refuses, and a launch has no way to return an error.
[[noreturn]] void refuse(const std::string& message) {
  std::fflush(nullptr);
  fmt::print(stderr, "belay: error: {}\n", message);
  std::_Exit(EXIT_FAILURE);
}

}  // namespace

PendingLaunch::PendingLaunch(const Grid& grid, void* stream)
    : grid_(grid), stream_(stream), outer_(std::exchange(pending, this)) {}

PendingLaunch::PendingLaunch(uint32_t blocks, const CoreKind* only)
    : grid_{blocks}, at_once_(true), only_(only), outer_(std::exchange(pending, this)) {}

PendingLaunch::PendingLaunch(Kernel& described)
    : described_(&described), outer_(std::exchange(pending, this)) {}

PendingLaunch::~PendingLaunch() {
  if (pending == this && std::uncaught_exceptions() == 0) {
    refuse("a function was launched that is not a __global__ kernel compiled by bisheng");
  }
  pending = outer_;
}

int PendingLaunch::last_status() { return latest_status; }

void PendingLaunch::submit(const Kernel& kernel, const void* arguments, size_t argument_bytes) {
  if (const Core* core = current_core()) {
    return (core->id().kind == CoreKind::Cube ? kernel.cube_entry : kernel.vector_entry)(arguments);
  }
  const PendingLaunch* launch = std::exchange(pending, nullptr);
  if (launch == nullptr)
    refuse(fmt::format("kernel {} was called as a function: launch it with <<<>>>", kernel.name));
  if (launch->described_ != nullptr) {
    *launch->described_ = kernel;
  } else if (launch->at_once_) {
    launch->run_at_once(kernel, arguments);
  } else {
    latest_status = launch_kernel(kernel, launch->grid_, launch->stream_, arguments, argument_bytes);
  }
}

void PendingLaunch::run_at_once(Kernel kernel, const void* arguments) const {
  if (only_ != nullptr && kernel.cubes_per_block != 0 && kernel.vectors_per_block != 0) {
    kernel.cubes_per_block = *only_ == CoreKind::Cube;
    kernel.vectors_per_block = *only_ == CoreKind::Vector;
  }
  // A harness for the vendor's CPU mode never runs on the card, and may hand over any memory.
  latest_status =
      status_of(kernel.name, [&] { run_kernel_now(kernel, grid_, arguments, HostMemory::Allowed); });
}

KernelEntry find_cube_entry(const CubeHalf* first, const CubeHalf* last, const CubeHalf& wanted) {
  // The linker keeps one copy of an inline kernel, which may come from any of the units that include it.
  const CubeHalf* found = nullptr;
  for (const CubeHalf* half = first; half != last; ++half) {
    if (std::strcmp(half->signature, wanted.signature) != 0) continue;
    if (found == nullptr || half->unit == wanted.unit) found = half;
  }
  if (found == nullptr) refuse(fmt::format("'{}' was not compiled for the cube core", wanted.signature));
  if (found->argument_bytes != wanted.argument_bytes) {
    refuse(
        fmt::format("the parameters of '{}' differ between the cube and the vector core. Name each in the "
                    "signature, outside macros and #if",
                    wanted.signature));
  }
  return found->entry;
}

}  // namespace belay
