#pragma once

#include "passes/thread.h"

namespace belay::passes {

// `for (i = start; ...; i += step)`, where `i` is an integer or a pointer.
struct Counter {
  Instruction* next;
  llvm::Value *start, *step;

  // Emits `from + distance`.
  llvm::Value* advanced(llvm::Value* from, llvm::Value* distance, llvm::IRBuilder<>& builder) const {
    Instruction* const sum = next->clone();
    sum->dropPoisonGeneratingFlags();
    sum->setOperand(0, from);
    sum->setOperand(1, distance);
    return builder.Insert(sum);
  }
};

inline std::optional<Counter> as_counter(const llvm::PHINode& phi, const Loop& loop) {
  BasicBlock *entry = nullptr, *latch = nullptr;
  if (phi.getParent() != loop.getHeader() || !loop.getIncomingAndBackEdge(entry, latch)) return std::nullopt;
  auto* const next = llvm::dyn_cast<Instruction>(phi.getIncomingValueForBlock(latch));
  if (!next || next->getNumOperands() != 2 || !is_contained(next->operands(), &phi)) return std::nullopt;
  if (next->getOpcode() != Instruction::Add && !llvm::isa<llvm::GetElementPtrInst>(next)) return std::nullopt;
  llvm::Value* const step = next->getOperand(next->getOperand(0) == &phi);
  if (!loop.isLoopInvariant(step) || !step->getType()->isIntegerTy()) return std::nullopt;
  return Counter{next, phi.getIncomingValueForBlock(entry), step};
}

}  // namespace belay::passes
