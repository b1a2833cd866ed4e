#pragma once

#include <atomic>
#include <new>

namespace belay {

// A large write is nearly always a result, and yet another core may be polling it, and may answer by
// overwriting the source of a copy that the writer has put off. So a thread whose core keeps copies past
// such a write does so on a loan, and a core that may have seen the write calls in all loans before it acts.
class Loan {
 public:
  // What the threads of a launch share. It is written twice by each, unless loans are called in.
  struct alignas(std::hardware_destructive_interference_size) Ledger {
    std::atomic<unsigned> open = 0;
    std::atomic<unsigned> callers = 0;
  };

  explicit Loan(Ledger& ledger) : ledger_(ledger) {}
  ~Loan() { close(); }

  bool is_open() const { return is_open_; }
  bool is_any_open() const {
    // Whatever the core has read, it read before this.
    std::atomic_thread_fence(std::memory_order_acquire);
    return ledger_.open.load(std::memory_order_acquire) != 0;
  }
  // Then the holder must carry its copies out, and close.
  bool is_called_in() const { return ledger_.callers.load(std::memory_order_relaxed) != 0; }

  // These come before a large write, and return whether the loan covers it.
  bool extend() { return is_open_ && !is_called_in() && (was_extended_ = true); }
  bool open();
  void close();

  // Returns once the other threads have closed theirs. This one must be closed.
  void call_in_others();

 private:
  Ledger& ledger_;
  bool is_open_ = false;
  bool was_extended_ = false;
  unsigned brief_loans_ = 0;  // In a row.
};

}  // namespace belay
