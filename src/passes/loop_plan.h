#pragma once

#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

#include "passes/thread.h"

namespace belay::passes {

// The addresses of one access in a loop.
struct Walk {
  llvm::Value *first, *step;
  bool may_wrap = false;  // It holds only if LoopPlan::is_right says so.
};

// Emits in a loop's preheader what can be said there of its rounds.
class LoopPlan {
 public:
  LoopPlan(const Loop& loop, llvm::ScalarEvolution& evolution);

  // How many there are if no exit but the latch's is taken. Null if that cannot be known.
  llvm::Value* count_rounds();
  // Gives nothing unless the address moves by equal steps.
  std::optional<Walk> walk_of(llvm::Value* address);
  // Whether the answers so far are right, as they are unless a narrow integer wraps.
  llvm::Value* is_right();

 private:
  llvm::Value* expand(const llvm::SCEV* value);

  const Loop& loop_;
  llvm::ScalarEvolution& evolution_;
  const bool is_safe_;
  Instruction& start_ = *loop_.getLoopPreheader()->getTerminator();
  llvm::IRBuilder<> builder_{&start_};
  llvm::SCEVExpander expander_{evolution_, "plan", false};
  llvm::SmallVector<const llvm::SCEVPredicate*> unwrapped_;
};

}  // namespace belay::passes
