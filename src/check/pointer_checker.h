#pragma once

#include <set>

#include "check/operand_rules.h"
#include "check/pointer_windows.h"

namespace belay {

// Checks the bounds of a core's loads and stores through raw pointers. The core's code finds it unasked.
class PointerChecker {
 public:
  PointerChecker(Core& core, OperandRules& rules);
  ~PointerChecker();
  PointerChecker(const PointerChecker&) = delete;

  PointerWindow window_for(std::byte* base, Access access);
  bool admit(const Call& call, Access access, std::byte* base, Extent bytes);

 private:
  bool is_local(const std::byte* address) const;
  bool obeys_rules(const Call& call, Access access, const Region& region, uint64_t bytes);
  void warn_if_astray(const Call& call, Access access, std::byte* base, Extent bytes);

  Core& core_;
  OperandRules& rules_;
  std::set<const void*> warned_sites_;
};

}  // namespace belay
