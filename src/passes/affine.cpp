#include "passes/affine.h"

namespace belay::passes {
namespace {

using namespace llvm;

constexpr int kOther = 2;

bool adds_or_resizes(const Instruction& instruction) {
  const auto* bits = dyn_cast<PossiblyDisjointInst>(&instruction);
  return instruction.getOpcode() == Instruction::Add || instruction.getOpcode() == Instruction::Sub ||
         (bits && bits->isDisjoint()) || isa<GetElementPtrInst, ZExtInst, SExtInst, TruncInst>(instruction);
}

}  // namespace

int AffineValues::degree(const Value* value) {
  if (value == x_) return 1;
  const auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction || !threads_.contains(instruction)) return 0;
  if (!is_repeatable(*instruction)) return kOther;
  if (const auto known = degrees_.find(value); known != degrees_.end()) return known->second;
  int highest = 0, sum = 0;
  for (const Value* operand : instruction->operands()) {
    highest = std::max(highest, degree(operand));
    sum += degree(operand);
  }
  const bool scales =
      instruction->getOpcode() == Instruction::Mul ||
      (instruction->getOpcode() == Instruction::Shl && is_uniform(instruction->getOperand(1)));
  return degrees_[value] = sum == 0 || adds_or_resizes(*instruction) ? highest
                           : scales                                  ? std::min(sum, kOther)
                                                                     : kOther;
}

Value* AffineValues::evaluate(Value* value, Value* x, IRBuilder<>& builder) {
  if (value == x_) return x;
  auto* const instruction = dyn_cast<Instruction>(value);
  if (!instruction || !threads_.contains(instruction)) return value;
  if (Value* known = evaluated_.lookup({value, x})) return known;
  Instruction* const copy = instruction->clone();
  for (Use& operand : copy->operands()) operand = evaluate(operand, x, builder);
  return evaluated_[{value, x}] = builder.Insert(copy);
}

}  // namespace belay::passes
