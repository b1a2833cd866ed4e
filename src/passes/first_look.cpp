#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>

#include "passes/affine.h"

namespace belay::passes {
namespace {

using namespace llvm;

// The first access of every thread to memory other than the frame and the closure, if they all make the same.
Instruction* first_access(const Loop& threads) {
  for (BasicBlock* block = threads.getHeader(); block; block = block->getSingleSuccessor()) {
    if (!block->getSinglePredecessor() && block != threads.getHeader()) break;
    for (Instruction& one : *block) {
      const Value* const pointer = getLoadStorePointerOperand(&one);
      if (one.mayReadOrWriteMemory() && !(pointer && isa<Argument>(getUnderlyingObject(pointer))))
        return &one;
    }
  }
  return nullptr;
}

}  // namespace

void share_first_look(Function& step) {
  const DominatorTree dominators(step);
  for (const LoopInfo loops(dominators); const Loop* threads : loops) {
    auto* const look = dyn_cast_or_null<LoadInst>(first_access(*threads));
    AffineValues values(*threads, loops);
    if (!look || !look->isVolatile() || !values.is_uniform(look->getPointerOperand())) continue;
    IRBuilder<> builder(threads->getLoopPreheader()->getTerminator());
    look->setOperand(0, values.evaluate(look->getPointerOperand(), builder));
    look->moveBefore(builder.GetInsertPoint());
  }
}

}  // namespace belay::passes
