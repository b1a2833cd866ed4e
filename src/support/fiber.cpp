#include "support/fiber.h"

#include <sys/mman.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "support/error.h"

#if __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
#define IF_ASAN(...) __VA_ARGS__
#else
#define IF_ASAN(...)
#endif
#if __has_feature(thread_sanitizer)
#include <sanitizer/tsan_interface.h>
#define IF_TSAN(...) __VA_ARGS__
#else
#define IF_TSAN(...)
#endif

namespace belay {
namespace {

constexpr size_t kGuardBytes = 64 * 1024;  // A whole page on every host.

}  // namespace

Fiber::Fiber(size_t stack_bytes) : stack_bytes_(stack_bytes) {
  void* mapping = mmap(nullptr, kGuardBytes + stack_bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (mapping == MAP_FAILED) throw Error("cannot map a stack for a core: {}", std::strerror(errno));
  mprotect(mapping, kGuardBytes, PROT_NONE);
  stack_ = static_cast<std::byte*>(mapping) + kGuardBytes;
}

Fiber::~Fiber() {
  IF_TSAN(if (tsan_fiber_) __tsan_destroy_fiber(tsan_fiber_));
  IF_ASAN(__asan_unpoison_memory_region(stack_, stack_bytes_));
  if (owns_stack_) munmap(stack_ - kGuardBytes, kGuardBytes + stack_bytes_);
}

void Fiber::reset(Entry entry, void* argument) {
  entry_ = entry;
  argument_ = argument;
  // A fiber that finished is parked in enter()'s loop, and needs no new context.
  const bool parked = finished_ && other_ != nullptr;
  finished_ = false;
  if (parked) return;
  IF_ASAN(if (other_) __asan_unpoison_memory_region(stack_, stack_bytes_));
  IF_TSAN(if (tsan_fiber_) __tsan_destroy_fiber(tsan_fiber_));
  IF_TSAN(other_tsan_fiber_ = tsan_fiber_ = __tsan_create_fiber(0));
  other_ = boost::context::detail::make_fcontext(stack_ + stack_bytes_, stack_bytes_, &Fiber::enter);
  other_stack_ = stack_;
  other_stack_bytes_ = stack_bytes_;
}

void Fiber::resume() { switch_context(); }
void Fiber::suspend() { switch_context(); }

void Fiber::switch_context() {
  IF_ASAN(void* fake_stack; __sanitizer_start_switch_fiber(&fake_stack, other_stack_, other_stack_bytes_));
  const auto target = other_;
  IF_TSAN(__tsan_switch_to_fiber(std::exchange(other_tsan_fiber_, __tsan_get_current_fiber()), 0));
  other_ = boost::context::detail::jump_fcontext(target, this).fctx;
  IF_ASAN(__sanitizer_finish_switch_fiber(fake_stack, &other_stack_, &other_stack_bytes_));
}

void Fiber::enter(boost::context::detail::transfer_t from) {
  auto& self = *static_cast<Fiber*>(from.data);
  self.other_ = from.fctx;
  IF_ASAN(__sanitizer_finish_switch_fiber(nullptr, &self.other_stack_, &self.other_stack_bytes_));
  for (;;) {
    self.entry_(self.argument_);
    self.finished_ = true;
    self.suspend();
  }
}

}  // namespace belay
