#include "passes/loop_plan.h"

namespace belay::passes {
namespace {

using namespace llvm;

// The plan would make such a division before the loop, whether or not the loop gets there.
bool may_divide_by_zero(const Instruction& one) {
  return one.isIntDivRem() && !isa<Constant>(one.getOperand(1));
}

}  // namespace

LoopPlan::LoopPlan(const Loop& loop, ScalarEvolution& evolution)
    : loop_(loop), evolution_(evolution), is_safe_(!holds(loop, may_divide_by_zero)) {}

Value* LoopPlan::expand(const SCEV* value) {
  return expander_.expandCodeFor(value, value->getType(), &start_);
}

Value* LoopPlan::count_rounds() {
  const SCEV* const repeats = evolution_.getPredicatedExitCount(&loop_, loop_.getLoopLatch(), &unwrapped_);
  if (!is_safe_ || isa<SCEVCouldNotCompute>(repeats)) return nullptr;
  return builder_.CreateAdd(builder_.CreateZExtOrTrunc(expand(repeats), builder_.getInt64Ty()),
                            builder_.getInt64(1));
}

std::optional<Walk> LoopPlan::walk_of(Value* address) {
  if (!is_safe_) return std::nullopt;
  const SCEV* const value = evolution_.getSCEV(address);
  if (evolution_.isLoopInvariant(value, &loop_)) return Walk{expand(value), builder_.getInt64(0)};
  const SCEVAddRecExpr* const walk = evolution_.convertSCEVToAddRecWithPredicates(value, &loop_, unwrapped_);
  if (!walk || !walk->isAffine() || walk->getLoop() != &loop_) return std::nullopt;
  return Walk{expand(walk->getStart()), expand(walk->getStepRecurrence(evolution_)), walk != value};
}

Value* LoopPlan::is_right() {
  const SCEVUnionPredicate all(unwrapped_, evolution_);
  return builder_.CreateNot(expander_.expandCodeForPredicate(&all, &start_));
}

}  // namespace belay::passes
