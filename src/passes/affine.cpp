#include "passes/affine.h"

#include <llvm/IR/PatternMatch.h>

#include "passes/counter.h"

namespace belay::passes {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;

constexpr int kOther = 2;

bool adds_or_resizes(const Instruction& instruction) {
  return match(&instruction, m_AddLike(m_Value(), m_Value())) || match(&instruction, m_Not(m_Value())) ||
         instruction.getOpcode() == Instruction::Sub ||
         isa<GetElementPtrInst, ZExtInst, SExtInst, TruncInst, PtrToIntInst, IntToPtrInst>(instruction);
}

// An index into an array of the closure may be in range only where the thread uses it.
bool is_safe_anywhere(const Instruction& instruction) {
  const auto* load = dyn_cast<LoadInst>(&instruction);
  return is_repeatable(instruction) &&
         (!load || isa<Argument>(load->getPointerOperand()->stripInBoundsConstantOffsets()));
}

}  // namespace

int AffineValues::degree(const Value* value) {
  if (value == x_) return 1;
  if (const auto* argument = dyn_cast<Argument>(value))
    return scope_ == kAcrossRows && argument->getArgNo() >= kY;
  const auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction || !threads_.contains(instruction)) return 0;
  if (const auto known = degrees_.find(value); known != degrees_.end()) return known->second;
  const int found = degree_of_result(*instruction);
  return degrees_[value] = found;
}

// What a loop leaves behind depends on its length.
int AffineValues::degree_for(const Value* value, const BasicBlock* user) {
  const int found = degree(value);
  const auto* instruction = dyn_cast<Instruction>(value);
  return found > 0 && instruction && !loops_.getLoopFor(instruction->getParent())->contains(user) ? kOther
                                                                                                  : found;
}

int AffineValues::degree_of_result(const Instruction& instruction) {
  const BasicBlock* const block = instruction.getParent();
  if (const auto* phi = dyn_cast<PHINode>(&instruction)) {
    const Loop& loop = *loops_.getLoopFor(block);
    const auto counter = as_counter(*phi, loop);
    if (!counter || loop.getLoopDepth() > 1 + simt::kDeepestLoop || !is_uniform(counter->step)) return kOther;
    return std::max(1, degree_for(counter->start, block));
  }
  if (!is_safe_anywhere(instruction)) return kOther;
  int highest = 0, sum = 0;
  for (const Value* operand : instruction.operands()) {
    highest = std::max(highest, degree_for(operand, block));
    sum += degree_for(operand, block);
  }
  if (sum == 0 || adds_or_resizes(instruction)) return highest;
  const bool scales = instruction.getOpcode() == Instruction::Mul ||
                      (instruction.getOpcode() == Instruction::Shl && is_uniform(instruction.getOperand(1)));
  return scales ? std::min(sum, kOther) : kOther;
}

Value* AffineValues::evaluate(Value* value, IRBuilder<>& builder, ArrayRef<Value*> rounds) {
  auto* const instruction = dyn_cast<Instruction>(value);
  if (!instruction || !threads_.contains(instruction)) return value;
  if (value == x_) return instruction->getFunction()->getArg(kFirstX);
  if (Value* known = evaluated_.lookup(value)) return known;
  Value* result;
  if (const auto* phi = dyn_cast<PHINode>(instruction)) {
    const Loop& loop = *loops_.getLoopFor(phi->getParent());
    const Counter counter = *as_counter(*phi, loop);
    Value *const start = evaluate(counter.start, builder, rounds), *const step = evaluate(counter.step,
                                                                                          builder, rounds);
    Value* const round = builder.CreateZExtOrTrunc(rounds[loop.getLoopDepth() - 2], step->getType());
    result = counter.advanced(start, builder.CreateMul(round, step), builder);
  } else {
    Instruction* const copy = instruction->clone();
    copy->dropPoisonGeneratingAnnotations();
    copy->dropUBImplyingAttrsAndMetadata();
    for (Use& operand : copy->operands()) operand = evaluate(operand, builder, rounds);
    if (copy->isIntDivRem()) {
      Value* const divisor = builder.CreateFreeze(copy->getOperand(1));
      copy->setOperand(
          1, builder.CreateBinaryIntrinsic(Intrinsic::umax, divisor, ConstantInt::get(copy->getType(), 1)));
    }
    result = builder.Insert(copy);
  }
  return evaluated_[value] = result;
}

}  // namespace belay::passes
