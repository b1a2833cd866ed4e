#include "device/loan.h"

#include <chrono>
#include <utility>

#include "support/spin.h"

namespace belay {

bool Loan::open() {
  // Where loans keep ending at once, waiting for them costs more than the copies that they save.
  constexpr unsigned kMostBriefLoans = 2;
  if (is_called_in() || brief_loans_ == kMostBriefLoans) return false;
  if (!std::exchange(is_open_, true)) ++ledger_.open;
  return true;
}

void Loan::close() {
  if (!std::exchange(is_open_, false)) return;
  brief_loans_ = std::exchange(was_extended_, false) ? 0 : brief_loans_ + 1;
  --ledger_.open;
}

void Loan::call_in_others() {
  // A holder answers at its next instruction. One that issues none may be spinning until this core goes on.
  constexpr std::chrono::seconds kPatience{10};
  constexpr std::chrono::microseconds kHoldsOn{20};
  const auto start = std::chrono::steady_clock::now();
  ++ledger_.callers;
  while (!spin_briefly([this] { return !is_any_open(); }, kHoldsOn)) {
    if (std::chrono::steady_clock::now() - start > kPatience) break;
  }
  --ledger_.callers;
}

}  // namespace belay
