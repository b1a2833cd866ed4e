// Each load and store of register code looks up where its bytes are, and each instruction obeys a mask. In
// most loops the addresses move by equal steps, and masks are full until the last round. Such a loop gets a
// plain copy that runs first, for as many rounds as that holds, after one call of the library for each of its
// accesses. The loop itself then runs any that are left.

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

#include <bit>

#include "instructions/reg/rounds.h"
#include "passes/forecast.h"
#include "passes/kernel.h"
#include "passes/loop_copy.h"

namespace belay::passes {
namespace {

using namespace llvm;

// Fewer do not repay the calls.
constexpr uint64_t kFewestRounds = 3;

constexpr StringLiteral kRegisterFunctions = "_ZN5belay3reg";

bool is_locate(const Instruction& one) { return calls(one, kLocate); }

bool is_store(const CallBase& locate) {
  const uint32_t word = cast<ConstantInt>(locate.getArgOperand(kTransfer))->getZExtValue();
  return std::bit_cast<reg::Transfer>(word).access != Access::Read;
}

// Whether it is sure to leave the core alone, and with it the places of tiles.
bool only_computes(const CallBase& call) {
  if (isa<IntrinsicInst>(call) || call.doesNotAccessMemory()) return true;
  const StringRef name = call.getCalledOperand()->getName();
  if (name.starts_with(kRegisterFunctions)) return !name.contains("VectorUnit") && !name.contains("Call");
  return name.starts_with("_ZNK5belay4Loop") || (name.starts_with("_ZN5belay") && name.contains("_loopE"));
}

// Whether it may write to the variable, or through a pointer that may lead there.
bool may_change(const Instruction& one, const Value& variable) {
  if (!one.mayWriteToMemory() || is_locate(one)) return false;
  const auto* call = dyn_cast<CallBase>(&one);
  if (call && !only_computes(*call) && !call->getCalledOperand()->getName().starts_with(kRegisterFunctions))
    return true;
  return any_of(one.operands(), [&](const Value* operand) {
    if (!operand->getType()->isPointerTy()) return false;
    const Value* const object = getUnderlyingObject(operand);
    const auto* made = dyn_cast<CallBase>(object);
    const bool is_the_cores = made && made->getCalledOperand()->getName().starts_with(kRegisterFunctions);
    const auto* global = dyn_cast<GlobalVariable>(object);
    const bool is_fixed = global ? global->isConstant() : isa<Constant>(object);
    return object == &variable ||
           !(isa<AllocaInst>(object) || is_fixed || is_the_cores || calls(*object, kLocate));
  });
}

// Loops often take their lengths from members of the kernel's object. Registers are never stored there, which
// the compiler cannot know.
void hoist_variables(const Loop& loop) {
  for (BasicBlock* block : loop.blocks()) {
    for (Instruction& one : make_early_inc_range(*block)) {
      if (!isa<LoadInst>(one) || !loop.hasLoopInvariantOperands(&one) || !isSafeToSpeculativelyExecute(&one))
        continue;
      const Value& variable = *getUnderlyingObject(one.getOperand(0));
      if (!isa<AllocaInst, Argument>(variable) ||
          holds(loop, [&](auto& other) { return may_change(other, variable); }))
        continue;
      one.dropUBImplyingAttrsAndMetadata();
      one.moveBefore(loop.getLoopPreheader()->getTerminator()->getIterator());
    }
  }
}

class PlainRounds {
 public:
  PlainRounds(const Loop& loop, Forecast forecast)
      : forecast_(std::move(forecast)),
        copy_(loop),
        preheader_(*loop.getLoopPreheader()),
        header_(*loop.getHeader()),
        latch_(*loop.getLoopLatch()) {}

  void put_before_loop() {
    connect();
    simplify();
    const DominatorTree dominators(function_);
    const LoopInfo loops(dominators);
    Loop* const plain = round_ ? loops.getLoopFor(cast<PHINode>(*round_).getParent()) : nullptr;
    if (plain && is_foreseen(*plain, dominators)) {
      plain->setLoopAlreadyUnrolled();
      locate_in_advance();
    } else {
      cast<BranchInst>(preheader_.getTerminator())->setCondition(builder_.getFalse());
      removeUnreachableBlocks(function_);
    }
  }

 private:
  BasicBlock* new_block() { return BasicBlock::Create(function_.getContext(), "", &function_); }

  // preheader -> locating -> the copy -> after -> the exit. All but the copy may go to the loop instead.
  void connect() {
    BasicBlock *const header = copy_.of(&header_), *const latch = copy_.of(&latch_);
    BasicBlock* const after = latch->splitBasicBlock(latch->getTerminator());
    after->getTerminator()->replaceSuccessorWith(header, &header_);
    header->replacePhiUsesWith(after, latch);
    header->replacePhiUsesWith(&preheader_, locating_);
    for (PHINode& phi : header_.phis()) {
      phi.addIncoming(phi.getIncomingValueForBlock(&preheader_), locating_);
      phi.addIncoming(copy_.of(phi.getIncomingValueForBlock(&latch_)), after);
    }

    builder_.SetInsertPoint(header->begin());
    PHINode* const round = builder_.CreatePHI(builder_.getInt64Ty(), 2);
    round_ = round;
    end_anew(*latch);
    Value* const next = builder_.CreateNUWAdd(round, builder_.getInt64(1));
    builder_.CreateCondBr(builder_.CreateICmpEQ(next, forecast_.rounds), after, header);
    round->addIncoming(builder_.getInt64(0), locating_);
    round->addIncoming(next, latch);

    end_anew(preheader_);
    Value* const pays =
        builder_.CreateFreeze(builder_.CreateICmpUGE(forecast_.rounds, builder_.getInt64(kFewestRounds)));
    builder_.CreateCondBr(pays, locating_, &header_);
    builder_.SetInsertPoint(locating_);
    builder_.CreateCondBr(pays, header, &header_);
  }

  void end_anew(BasicBlock& block) {
    block.getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(&block);
  }

  // An exception ends the launch, so nothing needs to be unwound.
  void simplify() {
    for (BasicBlock* block : copy_.blocks()) {
      if (auto* invoke = dyn_cast<InvokeInst>(block->getTerminator())) changeToCall(invoke);
      for (const auto& [value, constant] : forecast_.constants) {
        for (Instruction& one : *block) one.replaceUsesOfWith(copy_.of(value), constant);
      }
    }
    for (const auto& [locate, walk] : forecast_.walks) originals_.emplace_back(copy_.of(locate), locate);
    for (BasicBlock* block : copy_.blocks()) SimplifyInstructionsInBlock(block);
    removeUnreachableBlocks(function_);
  }

  // Whether every round makes the same accesses, all of them in the forecast, and nothing else that matters.
  bool is_foreseen(const Loop& plain, const DominatorTree& dominators) {
    std::erase_if(originals_, [](const auto& pair) { return !pair.first; });
    const auto is_unforeseen = [&](const Instruction& one) {
      if (!is_locate(one)) return isa<CallBase>(one) && !only_computes(cast<CallBase>(one));
      return !is_contained(make_first_range(originals_), &one) ||
             !dominators.dominates(one.getParent(), plain.getLoopLatch());
    };
    return !originals_.empty() && plain.getExitingBlock() && !holds(plain, is_unforeseen);
  }

  void locate_in_advance() {
    std::ranges::stable_partition(originals_, [](const auto& pair) { return is_store(*pair.second); });
    Type* const pointer = builder_.getPtrTy();
    auto& entry = cast<BranchInst>(*locating_->getTerminator());
    for (const auto& [copy, locate] : originals_) {
      const auto [first, step, may_wrap] = forecast_.walks[locate];
      builder_.SetInsertPoint(&entry);
      builder_.SetCurrentDebugLocation(locate->getDebugLoc());
      CallInst* const found = call_library(
          builder_, kLocateRounds, StructType::get(pointer, pointer),
          {locate->getArgOperand(kApi), first, locate->getArgOperand(kTransfer), step, forecast_.rounds});
      found->addFnAttr(Attribute::NoMerge);
      Value* const place = builder_.CreateExtractValue(found, 0);
      entry.setCondition(builder_.CreateAnd(entry.getCondition(), builder_.CreateIsNotNull(place)));
      hand_over_site(builder_.CreateExtractValue(found, 1), *locate);

      auto& call = cast<Instruction>(*copy);
      builder_.SetInsertPoint(&call);
      call.replaceAllUsesWith(builder_.CreatePtrAdd(place, builder_.CreateMul(round_, step)));
      call.eraseFromParent();
    }
  }

  // The checks see one line's rounds as a whole, whichever loop runs them.
  void hand_over_site(Value* site, CallBase& locate) {
    builder_.SetInsertPoint(header_.begin());
    PHINode* const phi = builder_.CreatePHI(site->getType(), 4);
    for (BasicBlock* from : predecessors(&header_)) phi->addIncoming(site, from);
    phi->setIncomingValueForBlock(&preheader_, locate.getArgOperand(kSite));
    phi->setIncomingValueForBlock(&latch_, phi);
    locate.setArgOperand(kSite, phi);
  }

  Forecast forecast_;
  LoopCopy copy_;
  BasicBlock &preheader_, &header_, &latch_;
  Function& function_ = *header_.getParent();
  IRBuilder<> builder_{function_.getContext()};
  BasicBlock* const locating_ = new_block();
  WeakVH round_;                                         // Counts the copy's rounds.
  std::vector<std::pair<WeakVH, CallBase*>> originals_;  // Of the copy's calls of belay_locate.
};

void give_plain_rounds(BasicBlock& header, TargetLibraryInfo& library) {
  Function& function = *header.getParent();
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  AssumptionCache assumptions(function);
  Loop* const loop = loops.getLoopFor(&header);
  if (!loop || !prepare_to_copy(*loop, dominators, loops) ||
      !isa<BranchInst>(loop->getLoopLatch()->getTerminator()))
    return;
  hoist_variables(*loop);
  const auto look_ahead = [&] {
    ScalarEvolution evolution(function, library, assumptions, dominators, loops);
    return forecast(*loop, dominators, evolution);
  };
  if (auto known = look_ahead()) PlainRounds(*loop, std::move(*known)).put_before_loop();
}

}  // namespace

void speed_up_register_code(Function& function, TargetLibraryInfo& library) {
  const auto locates = instructions_where(function, is_locate);
  if (locates.empty()) return;
  const LoopInfo loops{DominatorTree(function)};
  SetVector<BasicBlock*> headers;
  for (const Instruction* locate : locates) {
    if (const Loop* loop = loops.getLoopFor(locate->getParent())) headers.insert(loop->getHeader());
  }
  for (const WeakVH& header : SmallVector<WeakVH>(headers.getArrayRef())) {
    if (header) give_plain_rounds(cast<BasicBlock>(*header), library);
  }
  for (Instruction* locate : instructions_where(function, is_locate)) {
    InlineFunctionInfo info;
    InlineFunction(cast<CallBase>(*locate), info);
  }
}

}  // namespace belay::passes
