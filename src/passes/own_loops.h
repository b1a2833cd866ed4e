#pragma once

#include "passes/site_check.h"

namespace belay::passes {

struct LoopAccess {
  SiteCheck* site;
  llvm::Use* pointer;
};

// Checks the accesses that lie in the thread's own loops.
void check_own_loops(Function& step, std::vector<LoopAccess> accesses);

}  // namespace belay::passes
