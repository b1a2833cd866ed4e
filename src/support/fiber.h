#pragma once

#include <boost/context/detail/fcontext.hpp>
#include <cstddef>

namespace belay {

// A stack that runs one function after another and can be suspended. It must stay on one thread while a
// function runs. Unlike Boost's own fiber it can be dropped without unwinding, which kernels do not allow.
class Fiber {
 public:
  using Entry = void (*)(void* argument);

  // The stack is backed as it is used, and ends in a guard page.
  explicit Fiber(size_t stack_bytes);
  // Uses a stack of the caller's, which must outlive it.
  Fiber(std::byte* stack, size_t stack_bytes)
      : stack_(stack), stack_bytes_(stack_bytes), owns_stack_(false) {}
  ~Fiber();
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;

  // Makes the next resume() call `entry`, forgetting any function that is suspended.
  void reset(Entry entry, void* argument);
  // Runs until the function suspends or returns.
  void resume();
  // From inside: goes back to whoever resumed.
  void suspend();
  bool is_finished() const { return finished_; }

 private:
  static void enter(boost::context::detail::transfer_t from);
  void switch_context();

  std::byte* stack_;
  size_t stack_bytes_;
  bool owns_stack_ = true;
  Entry entry_ = nullptr;
  void* argument_ = nullptr;
  bool finished_ = true;
  // Whichever of the fiber and its resumer is not running, with what the sanitizers know of it.
  boost::context::detail::fcontext_t other_ = nullptr;
  [[maybe_unused]] const void* other_stack_ = nullptr;
  [[maybe_unused]] size_t other_stack_bytes_ = 0;
  [[maybe_unused]] void* other_tsan_fiber_ = nullptr;
  [[maybe_unused]] void* tsan_fiber_ = nullptr;
};

}  // namespace belay
