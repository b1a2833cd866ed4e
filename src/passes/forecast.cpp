#include "passes/forecast.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace belay::passes {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;

// UpdateMask takes lanes off a counter, which stops at zero. Returns the counter that `value` was made from,
// and adds what was taken since.
Value* counter_of(Value* value, uint64_t& taken) {
  for (uint64_t lanes; match(value, m_Intrinsic<Intrinsic::usub_sat>(m_Value(), m_ConstantInt(lanes)));) {
    taken += lanes;
    value = cast<CallInst>(value)->getArgOperand(0);
  }
  return value;
}

// The forecast would make such a division before the loop, whether or not the loop gets there.
bool may_divide_by_zero(const Instruction& one) {
  return one.isIntDivRem() && !isa<Constant>(one.getOperand(1));
}

class Forecaster {
 public:
  Forecaster(Loop& loop, const DominatorTree& dominators, ScalarEvolution& evolution)
      : loop_(loop), dominators_(dominators), evolution_(evolution) {}

  std::optional<Forecast> run() {
    const SCEV* const repeats = evolution_.getPredicatedExitCount(&loop_, loop_.getLoopLatch(), &unwrapped_);
    if (isa<SCEVCouldNotCompute>(repeats) || holds(loop_, may_divide_by_zero)) return std::nullopt;
    Type* const word = builder_.getInt64Ty();
    result_.rounds =
        builder_.CreateAdd(builder_.CreateZExtOrTrunc(expand(repeats), word), builder_.getInt64(1));
    for (BasicBlock* block : loop_.blocks()) {
      for (Instruction& one : *block) {
        if (!calls(one, kLocate)) {
          expect_full_mask(one);
        } else if (add_walk(cast<CallBase>(one))) {
          expect_to_reach(block);
        }
      }
    }
    const SCEVUnionPredicate all(unwrapped_, evolution_);
    expect(builder_.CreateNot(expander_.expandCodeForPredicate(&all, &start_)));
    return std::move(result_);
  }

 private:
  Value* expand(const SCEV* value) { return expander_.expandCodeFor(value, value->getType(), &start_); }

  void expect(Value* condition) {
    result_.rounds =
        builder_.CreateSelect(builder_.CreateFreeze(condition), result_.rounds, builder_.getInt64(0));
  }

  bool add_walk(CallBase& locate) {
    if (!isa<ConstantInt>(locate.getArgOperand(kTransfer)) ||
        !loop_.isLoopInvariant(locate.getArgOperand(kApi)))
      return false;
    const SCEV* first = evolution_.getSCEV(locate.getArgOperand(kPointer));
    const SCEV* step = evolution_.getZero(builder_.getInt64Ty());
    if (!evolution_.isLoopInvariant(first, &loop_)) {
      const SCEVAddRecExpr* const walk =
          evolution_.convertSCEVToAddRecWithPredicates(first, &loop_, unwrapped_);
      if (!walk || !walk->isAffine() || walk->getLoop() != &loop_) return false;
      first = walk->getStart();
      step = walk->getStepRecurrence(evolution_);
    }
    result_.walks[&locate] = {expand(first), expand(step)};
    return true;
  }

  // As far as conditions that do not change in the loop decide it.
  void expect_to_reach(BasicBlock* block) {
    for (; block != loop_.getHeader(); block = dominators_.getNode(block)->getIDom()->getBlock()) {
      const BasicBlock* const before = block->getSinglePredecessor();
      const auto* const branch = before ? dyn_cast<BranchInst>(before->getTerminator()) : nullptr;
      bool has_moved = false;
      if (!branch || !branch->isConditional() ||
          !loop_.makeLoopInvariant(branch->getCondition(), has_moved, nullptr, nullptr, &evolution_))
        continue;
      Constant* const outcome = builder_.getInt1(branch->getSuccessor(0) == block);
      if (result_.constants.try_emplace(branch->getCondition(), outcome).second)
        expect(builder_.CreateICmpEQ(branch->getCondition(), outcome));
    }
  }

  // If `length` is that of a mask from UpdateMask, leaves out the rounds in which its counter runs short.
  void expect_full_mask(Instruction& length) {
    Value* left;
    uint64_t lanes, taken_before = 0, taken_in_round = 0;
    if (!match(&length, m_UMin(m_Value(left), m_ConstantInt(lanes)))) return;
    auto* const counter = dyn_cast<PHINode>(counter_of(left, taken_before));
    if (!counter || counter->getParent() != loop_.getHeader() || !counter->getType()->isIntegerTy(32) ||
        counter_of(counter->getIncomingValueForBlock(loop_.getLoopLatch()), taken_in_round) != counter ||
        taken_before + lanes > taken_in_round)
      return;
    Value* const total =
        builder_.CreateZExt(counter->getIncomingValueForBlock(start_.getParent()), builder_.getInt64Ty());
    result_.rounds = builder_.CreateBinaryIntrinsic(
        Intrinsic::umin, result_.rounds, builder_.CreateUDiv(total, builder_.getInt64(taken_in_round)));
    result_.constants[&length] = ConstantInt::get(length.getType(), lanes);
  }

  Loop& loop_;
  const DominatorTree& dominators_;
  ScalarEvolution& evolution_;
  Instruction& start_ = *loop_.getLoopPreheader()->getTerminator();
  IRBuilder<> builder_{&start_};
  SCEVExpander expander_{evolution_, "forecast", false};
  SmallVector<const SCEVPredicate*> unwrapped_;  // That narrow integers do not wrap.
  Forecast result_;
};

}  // namespace

std::optional<Forecast> forecast(Loop& loop, const DominatorTree& dominators, ScalarEvolution& evolution) {
  return Forecaster(loop, dominators, evolution).run();
}

}  // namespace belay::passes
