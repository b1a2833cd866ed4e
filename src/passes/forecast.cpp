#include "passes/forecast.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/PatternMatch.h>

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

class Forecaster {
 public:
  Forecaster(Loop& loop, const DominatorTree& dominators, ScalarEvolution& evolution)
      : loop_(loop), dominators_(dominators), evolution_(evolution) {}

  std::optional<Forecast> run() {
    result_.rounds = plan_.count_rounds();
    if (!result_.rounds) return std::nullopt;
    for (BasicBlock* block : loop_.blocks()) {
      for (Instruction& one : *block) {
        if (!calls(one, kLocate)) {
          expect_full_mask(one);
        } else if (add_walk(cast<CallBase>(one))) {
          expect_to_reach(block);
        }
      }
    }
    expect(plan_.is_right());
    return std::move(result_);
  }

 private:
  void expect(Value* condition) {
    result_.rounds =
        builder_.CreateSelect(builder_.CreateFreeze(condition), result_.rounds, builder_.getInt64(0));
  }

  bool add_walk(CallBase& locate) {
    if (!isa<ConstantInt>(locate.getArgOperand(kTransfer)) ||
        !loop_.isLoopInvariant(locate.getArgOperand(kApi)))
      return false;
    const auto walk = plan_.walk_of(locate.getArgOperand(kPointer));
    if (walk) result_.walks[&locate] = *walk;
    return walk.has_value();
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
  LoopPlan plan_{loop_, evolution_};
  Forecast result_;
};

}  // namespace

std::optional<Forecast> forecast(Loop& loop, const DominatorTree& dominators, ScalarEvolution& evolution) {
  return Forecaster(loop, dominators, evolution).run();
}

}  // namespace belay::passes
