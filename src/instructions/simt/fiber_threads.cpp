#include "instructions/simt/fiber_threads.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>

#include "belay/instructions/system.h"
#include "device/fault.h"
#include "support/error.h"

namespace belay::simt {

FiberThreads::FiberThreads() {
  void* mapping = mmap(nullptr, kMostThreads * kStackBytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (mapping == MAP_FAILED) throw Error("cannot map stacks for SIMT threads: {}", std::strerror(errno));
  madvise(mapping, kMostThreads * kStackBytes, MADV_NOHUGEPAGE);
  stacks_ = static_cast<std::byte*>(mapping);
  positions_ = stop_numbers_.data();
}

FiberThreads::~FiberThreads() {
  fibers_.clear();
  munmap(stacks_, kMostThreads * kStackBytes);
}

void FiberThreads::start(const Call& call, ThreadFunction function, const void* closure) {
  call_ = call;
  function_ = function;
  closure_ = closure;
  stops_ = {{0, Wait::None, nullptr}};
  stop_numbers_.fill(0);
  // A launch that was abandoned has not given its fibers back.
  if (idle_fibers_.size() == fibers_.size()) return;
  idle_fibers_.clear();
  for (Fiber& fiber : fibers_) idle_fibers_.push_back(&fiber);
}

void FiberThreads::advance(Bunch bunch) {
  for (running_ = bunch.first; running_ < bunch.end; ++running_) {
    const uint32_t row = running_ / blockDim.x;
    threadIdx = {running_ % blockDim.x, row % blockDim.y, row / blockDim.y};
    Fiber*& fiber = fiber_of_[running_];
    if (bunch.stop == 0) fiber = &take_fiber();
    fiber->resume();
    if (!fiber->is_finished()) continue;
    idle_fibers_.push_back(fiber);
    stop_numbers_[running_] = kFinished;
  }
}

void FiberThreads::wait_at(const Stop& stop) {
  const size_t number = std::ranges::find(stops_, stop) - stops_.begin();
  if (number == kFinished) abort_unsupported(call_, "SIMT functions that wait at so many places");
  if (number == stops_.size()) stops_.push_back(stop);
  stop_numbers_[running_] = number;
  fiber_of_[running_]->suspend();
}

Fiber& FiberThreads::take_fiber() {
  if (idle_fibers_.empty())
    idle_fibers_.push_back(&fibers_.emplace_back(stacks_ + fibers_.size() * kStackBytes, kStackBytes));
  Fiber& fiber = *idle_fibers_.back();
  idle_fibers_.pop_back();
  fiber.reset([](void* self) { static_cast<FiberThreads*>(self)->run_thread(); }, this);
  return fiber;
}

void FiberThreads::run_thread() const {
  std::string failure;
  try {
    return function_(closure_);
  } catch (const std::exception& error) {
    failure = error.what();
  }
  abort_launch(call_, Rule::Trap, "{}", failure);
}

}  // namespace belay::simt
