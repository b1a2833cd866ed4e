#pragma once

#include <llvm/IR/Dominators.h>

#include "passes/thread.h"

namespace belay::passes {

// One of an instruction's pointers.
struct Touched {
  unsigned operand;
  Access access;
  llvm::Value* bytes;
};
llvm::SmallVector<Touched, 2> touched_by(const Instruction& instruction);

// For an access that `refusing` may skip on the way to `after`.
void give_poison_unless_made(Instruction& access, llvm::BasicBlock& refusing, llvm::BasicBlock& after);

// Marks the accesses that may reach UB or global memory. The marks go with them into the steps.
void mark_accesses(Thread& thread);

// A pointer that is to be checked.
struct MarkedAccess {
  Instruction* instruction;
  unsigned operand;
  simt::Site site;  // Less its log, and whether it is regular.

  llvm::Value* pointer() const { return instruction->getOperand(operand); }
};

// A step, with what its checks need to know. All copies of one step list their accesses in the same order.
struct StepAnalysis {
  explicit StepAnalysis(Function& step);

  const llvm::DominatorTree dominators;
  const llvm::LoopInfo loops{dominators};
  const Loop* const threads;  // Null if they all trap.
  std::vector<MarkedAccess> accesses;
};

// The pointer from which an address is computed. If the thread chooses among several, that is the choice.
llvm::Value* base_of(llvm::Value* address);
// The same, but null for the kernel's own variables and constants, and for what a reference or `this` refers
// to.
llvm::Value* raw_base_of(llvm::Value* address);

}  // namespace belay::passes
