// Most accesses in a thread's own loop walk: the address moves by equal steps, wherever it starts. Such a
// loop gets a copy for the rounds in which its walks are sure to be in bounds. They are not checked there,
// and are logged at its end, so the copy can be vectorised if the loop can.

#include "passes/own_loops.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "passes/loop_copy.h"

namespace belay::passes {
namespace {

using namespace llvm;

class OwnLoop {
 public:
  // Takes out of `pending` the last access, and the others of its loop.
  OwnLoop(Function& step, std::vector<LoopAccess>& pending) : dominators_(step) {
    const auto loop_of = [&](const LoopAccess& access) {
      return loops_.getLoopFor(access_at(*access.pointer).getParent());
    };
    simplifyLoop(loop_of(pending.back()), &dominators_, &loops_, nullptr, nullptr, nullptr, false);
    loop_ = loop_of(pending.back());
    std::erase_if(pending, [&](const LoopAccess& access) {
      if (loop_of(access) == loop_) accesses_.push_back({access});
      return loop_of(access) == loop_;
    });
  }

  void add_checks() {
    if (loop_->isLoopSimplifyForm()) plan();
    if (std::ranges::any_of(accesses_, [](const Planned& one) { return one.way != kAsInLoop; })) add_copy();
    for (const auto& [access, walk, way] : accesses_) check(*access.site, *access.pointer, walk, start_);
  }

 private:
  // How the copy checks an access.
  enum Way {
    kAsInLoop,
    kBeforehand,  // It is made in every round, just where its walk says.
    kByRound,     // It walks through a counted loop, but rounds may skip it.
  };
  struct Planned {
    LoopAccess access;
    std::optional<Walk> walk{};
    Way way = kAsInLoop;
  };

  void plan() {
    start_ = loop_->getLoopPreheader()->getTerminator();
    const bool can_be_copied = loop_->isInnermost() && loop_->isSafeToClone();
    if (can_be_copied) formLCSSA(*loop_, dominators_, &loops_, nullptr);
    Function& step = *start_->getFunction();
    const TargetLibraryInfoImpl library_facts(step.getParent()->getTargetTriple());
    TargetLibraryInfo library(library_facts);
    AssumptionCache assumptions(step);
    ScalarEvolution evolution(step, library, assumptions, dominators_, loops_);
    LoopPlan plan(*loop_, evolution);
    if (can_be_copied && loop_->getExitingBlock() == loop_->getLoopLatch()) rounds_ = plan.count_rounds();
    for (auto& [access, walk, way] : accesses_) {
      walk = plan.walk_of(*access.pointer);
      if (!can_be_copied || !walk || (!rounds_ && walk->may_wrap)) continue;
      way = comes_before(access, *loop_->getLoopLatch()) ? kBeforehand : rounds_ ? kByRound : kAsInLoop;
      // A log holds runs or entries, not both.
      if (way == kByRound) walk.reset();
    }
    is_right_ = rounds_ ? plan.is_right() : builder_.getTrue();
  }

  bool comes_before(const LoopAccess& access, const BasicBlock& end) const {
    return dominators_.dominates(access_at(*access.pointer).getParent(), &end);
  }

  std::vector<Planned> foreseen() const {
    std::vector<Planned> found;
    std::ranges::copy_if(accesses_, std::back_inserter(found),
                         [](const Planned& one) { return one.way == kBeforehand; });
    return found;
  }

  // How many rounds the copy may run.
  Value* count_safe_rounds() {
    const bool logs_rounds = std::ranges::count(accesses_, kByRound, &Planned::way) > 0;
    Value* safe = builder_.getInt64(logs_rounds ? simt::kMostThreads : UINT64_MAX);
    for (const Planned& one : foreseen())
      safe = builder_.CreateBinaryIntrinsic(Intrinsic::umin, safe,
                                            one.access.site->rounds_inside(*one.walk, *start_));
    return builder_.CreateFreeze(safe);
  }

  void add_copy() {
    const LoopCopy copy(*loop_);
    BasicBlock *const preheader = start_->getParent(), *const header = copy.of(loop_->getHeader());
    builder_.SetInsertPoint(start_);
    Value* const safe_rounds = count_safe_rounds();
    Value* const last_round =
        rounds_ ? builder_.CreateSub(rounds_, builder_.getInt64(1)) : builder_.getInt64(0);
    Value* const will_do = builder_.CreateAnd(builder_.CreateICmpULT(last_round, safe_rounds), is_right_);
    Instruction& way_in =
        *SplitBlockAndInsertIfThen(builder_.CreateFreeze(will_do), start_, false,
                                   MDBuilder(builder_.getContext()).createLikelyBranchWeights());
    way_in.setSuccessor(0, header);
    header->replacePhiUsesWith(preheader, way_in.getParent());

    builder_.SetInsertPoint(header->begin());
    PHINode& round = *builder_.CreatePHI(builder_.getInt64Ty(), 2);
    builder_.SetInsertPoint(header->getFirstInsertionPt());
    Value* const next_round = builder_.CreateNUWAdd(&round, builder_.getInt64(1));
    round.addIncoming(builder_.getInt64(0), way_in.getParent());
    round.addIncoming(next_round, copy.of(loop_->getLoopLatch()));

    log_at_exits(copy, &round, next_round);
    if (!rounds_) hand_over(copy, round, *safe_rounds, *preheader);
    for (const auto& [access, walk, way] : accesses_) {
      Use& pointer = copy.of(&access_at(*access.pointer))->getOperandUse(access.pointer->getOperandNo());
      if (way == kBeforehand) {
        builder_.SetInsertPoint(&access_at(pointer));
        pointer = builder_.CreatePtrAdd(walk->first, builder_.CreateMul(&round, walk->step));
      } else if (way == kByRound) {
        access.site->check_by_round(pointer, round, rounds_, way_in);
      } else {
        check(*access.site, pointer, walk, &way_in);
      }
    }
  }

  void log_at_exits(const LoopCopy& copy, Value* round, Value* next_round) {
    SmallVector<Loop::Edge> exits;
    loop_->getExitEdges(exits);
    for (const auto& [from, to] : SetVector<Loop::Edge>(from_range, exits)) {
      Instruction& way_out = *SplitBlockPredecessors(to, copy.of(from), "")->getTerminator();
      for (const Planned& one : foreseen()) {
        Value* const made = comes_before(one.access, *from) ? next_round : round;
        one.access.site->log_run(*one.walk, rounds_ ? rounds_ : made, way_out);
      }
    }
  }

  // Makes the loop itself go on from where its copy may no longer.
  void hand_over(const LoopCopy& copy, PHINode& round, Value& safe_rounds, BasicBlock& preheader) {
    Instruction& first = *round.getParent()->getFirstInsertionPt();
    builder_.SetInsertPoint(&first);
    Instruction& way_over = *add_rare_branch(builder_.CreateICmpEQ(&round, &safe_rounds), first);
    way_over.setSuccessor(0, start_->getParent());
    builder_.SetInsertPoint(start_);
    for (PHINode& variable : loop_->getHeader()->phis()) {
      PHINode* const initial = builder_.CreatePHI(variable.getType(), 2);
      initial->addIncoming(variable.getIncomingValueForBlock(start_->getParent()), &preheader);
      initial->addIncoming(copy.of(&variable), way_over.getParent());
      variable.setIncomingValueForBlock(start_->getParent(), initial);
    }
    for (const Planned& one : foreseen()) one.access.site->log_run(*one.walk, &safe_rounds, way_over);
  }

  static void check(SiteCheck& site, Use& pointer, const std::optional<Walk>& walk,
                    Instruction* before_loop) {
    walk ? site.check_in_runs(pointer, walk->step, *before_loop) : site.check_each_round(pointer);
  }

  DominatorTree dominators_;
  LoopInfo loops_{dominators_};
  Loop* loop_;
  std::vector<Planned> accesses_;
  Instruction* start_ = nullptr;  // The jump into the loop.
  Value* rounds_ = nullptr;       // If they can be counted beforehand.
  Value* is_right_ = nullptr;
  IRBuilder<> builder_{dominators_.getRoot()->getContext()};
};

}  // namespace

void check_own_loops(Function& step, std::vector<LoopAccess> accesses) {
  if (accesses.empty()) return;
  // An index that overflows must be reported, so nothing may be planned on the promise that none does.
  for (Instruction& one : instructions(step)) {
    if (isa<OverflowingBinaryOperator>(one)) one.dropPoisonGeneratingFlags();
  }
  while (!accesses.empty()) OwnLoop(step, accesses).add_checks();
}

}  // namespace belay::passes
