#pragma once

#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "passes/thread.h"

namespace belay::passes {

// Gives an innermost loop a preheader and one latch, and makes values leave it through the phis of its exits.
inline bool prepare_to_copy(Loop& loop, llvm::DominatorTree& dominators, llvm::LoopInfo& loops) {
  if (!loop.isInnermost()) return false;
  simplifyLoop(loop.getOutermostLoop(), &dominators, &loops, nullptr, nullptr, nullptr, false);
  formLCSSA(loop, dominators, &loops, nullptr);
  return loop.isInnermost() && loop.isLoopSimplifyForm() && loop.isSafeToClone();
}

// A second copy of a loop, which nothing enters yet, and which leaves by the same exits.
class LoopCopy {
 public:
  explicit LoopCopy(const Loop& loop) {
    for (BasicBlock* block : loop.blocks())
      copies_[block] = blocks_.emplace_back(CloneBasicBlock(block, copies_, "", block->getParent()));
    remapInstructionsInBlocks(blocks_, copies_);
    llvm::SmallVector<Loop::Edge> exits;
    loop.getExitEdges(exits);
    for (const auto& [from, to] : exits) {
      for (llvm::PHINode& phi : to->phis()) phi.addIncoming(of(phi.getIncomingValueForBlock(from)), of(from));
    }
  }

  // What is not in the loop stands for itself.
  template <class Value>
  Value* of(Value* original) const {
    llvm::Value* const copy = copies_.lookup(original);
    return copy ? llvm::cast<Value>(copy) : original;
  }

  llvm::ArrayRef<BasicBlock*> blocks() const { return blocks_; }

 private:
  llvm::ValueToValueMapTy copies_;
  llvm::SmallVector<BasicBlock*> blocks_;
};

}  // namespace belay::passes
