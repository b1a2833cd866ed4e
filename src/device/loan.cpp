#include "device/loan.h"

#include <chrono>

#include "support/spin.h"

namespace belay {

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
