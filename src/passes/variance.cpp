#include "passes/variance.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

namespace belay::passes {

using namespace llvm;

Variance::Variance(const Thread& thread) : thread_(thread), varying_{thread.x} {
  const DominatorTree dominators(*thread.function);
  for (size_t known = 0; known != varying_.size();) {
    known = varying_.size();
    for (const Instruction& instruction : instructions(*thread.function)) {
      if (!varies(&instruction) && differs(instruction, dominators)) varying_.insert(&instruction);
    }
  }
}

bool Variance::differs(const Instruction& instruction, const DominatorTree& dominators) const {
  if (isa<AllocaInst>(instruction)) return true;
  if (instruction.getParent() == thread_.set_up) return false;
  if (instruction.mayWriteToMemory()) return true;
  if (any_of(instruction.operands(), [&](const Value* operand) { return varies(operand); })) return true;
  const auto* phi = dyn_cast<PHINode>(&instruction);
  if (!phi) return false;
  // Threads go round a loop together, but they may come to a join from different branches.
  const BasicBlock* block = phi->getParent();
  const bool heads_loop =
      any_of(phi->blocks(), [&](auto* from) { return dominators.dominates(block, from); });
  const auto* node = dominators.getNode(block);
  return !heads_loop && (!node || varies(node->getIDom()->getBlock()->getTerminator()));
}

bool Variance::is_given(const Value* value) const {
  const auto* instruction = dyn_cast<Instruction>(value);
  return !instruction || instruction == thread_.x || instruction->getParent() == thread_.set_up;
}

bool is_repeatable(const Instruction& instruction) {
  if (const auto* load = dyn_cast<LoadInst>(&instruction))
    return getUnderlyingObject(load->getPointerOperand()) == instruction.getFunction()->getArg(kClosure);
  if (isa<CallInst>(instruction) && !isa<IntrinsicInst>(instruction)) return false;
  return !isa<PHINode, AllocaInst>(instruction) && !instruction.mayReadOrWriteMemory();
}

bool Variance::is_recomputed(const Value* value) {
  if (is_given(value)) return false;
  if (const auto known = recomputed_.find(value); known != recomputed_.end()) return known->second;
  const auto& instruction = cast<Instruction>(*value);
  const auto is_at_hand = [&](const Value* one) {
    return is_given(one) || is_recomputed(one) || is_key(one);
  };
  // A pointer is always rebuilt from its base, by which its bounds are known.
  const bool result = isa<GetElementPtrInst>(instruction) ||
                      (is_repeatable(instruction) && all_of(instruction.operands(), is_at_hand));
  return recomputed_[value] = result;
}

bool Variance::is_key(const Value* value) const {
  const Type* type = value->getType();
  return !varies(value) && (type->isPointerTy() || (type->isIntegerTy() && type->getIntegerBitWidth() <= 64));
}

}  // namespace belay::passes
