// A checked access compares its address with limits that are found before the loop over threads, logs the
// address, and is skipped if it is out of bounds. None of that makes a call in the loop, which is therefore
// still vectorised.

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "passes/accesses.h"

namespace belay::passes {
namespace {

using namespace llvm;
using simt::SiteKind;

class Instrumenter {
 public:
  Instrumenter(Function& step, std::span<const simt::Site> sites, uint64_t first_site)
      : step_(step), sites_(sites), first_site_(first_site) {}

  void run(Checked which) {
    const StepAnalysis analysis(step_);
    const Loop& threads = *analysis.threads;
    std::vector<Check> checks;
    for (const auto [index, access] : enumerate(analysis.accesses)) {
      if (which == Checked::Irregular && sites_[index].is_regular) continue;
      const bool is_certain =
          analysis.dominators.dominates(access.instruction->getParent(), threads.getLoopLatch());
      checks.push_back({access.instruction, access.operand, index,
                        is_certain && !isa<MemTransferInst>(access.instruction)});
    }
    builder_.SetInsertPoint(threads.getHeader()->getFirstInsertionPt());
    rank_ = cast<Instruction>(builder_.CreateNUWAdd(step_.getArg(kRow), &threads.getHeader()->front()));
    end_ = threads.getLoopLatch()->getTerminator()->getSuccessor(0)->getTerminator();
    if (which == Checked::All) tell_places_if_given_no_threads(checks);
    for (const Check& check : checks) add(check);
  }

 private:
  struct Check {
    Instruction* access;
    unsigned operand;
    size_t site;
    bool is_certain;  // Every thread gets there, and no other check of the same access turns it away.
  };

  CallInst* call_checker(StringRef name, Type* result, const Check& check,
                         std::initializer_list<Value*> more = {}) {
    SmallVector<Value*> arguments = {step_.getArg(kContext), builder_.getInt64(first_site_ + check.site)};
    arguments.append(more);
    return call_library(builder_, name, result, arguments);
  }

  Instruction* add_rare_branch(Value* condition, Instruction* before) {
    return SplitBlockAndInsertIfThen(condition, before, false,
                                     MDBuilder(step_.getContext()).createUnlikelyBranchWeights());
  }

  void tell_places_if_given_no_threads(const std::vector<Check>& checks) {
    Instruction* const start = step_.getEntryBlock().getTerminator();
    Instruction* const end = ReturnInst::Create(step_.getContext());
    builder_.SetInsertPoint(start);
    ReplaceInstWithInst(
        add_rare_branch(builder_.CreateICmpEQ(step_.getArg(kFirstX), step_.getArg(kEndX)), start), end);
    builder_.SetInsertPoint(end);
    for (const Check& check : checks) {
      CallInst* const call = call_checker("belay_simt_place", builder_.getVoidTy(), check);
      call->setDebugLoc(check.access->getDebugLoc());
      call->setTailCallKind(CallInst::TCK_NoTail);
    }
  }

  void add(const Check& check) {
    Type* const word = builder_.getInt64Ty();
    Value* const pointer = check.access->getOperand(check.operand);
    builder_.SetInsertPoint(check.access);
    CallInst* const limits =
        call_checker("belay_simt_limits", StructType::get(word, word), check, {base_of(pointer)});
    limits->setDoesNotAccessMemory();
    limits->setDoesNotThrow();
    limits->addFnAttr(Attribute::WillReturn);
    limits->getCalledFunction()->addFnAttr(Attribute::Speculatable);
    Value* const address = builder_.CreatePtrToInt(pointer, word);
    Value* const offset = builder_.CreateSub(address, builder_.CreateExtractValue(limits, 0));
    Value* const inside = builder_.CreateICmpULT(offset, builder_.CreateExtractValue(limits, 1));
    Value* const refused = builder_.CreateOr(builder_.CreateAnd(address, simt::kAddressMask), simt::kRefused);
    Value* const entry = builder_.CreateOr(builder_.CreateSelect(inside, address, refused),
                                           builder_.CreateShl(rank_, simt::kRankShift));
    const auto kind = static_cast<SiteKind>(sites_[check.site].kind);
    kind == SiteKind::InLoop ? append(entry, check) : record(entry, check);
    make_conditional(*check.access, inside);
  }

  void store_entry(Value* entry, const Check& check, Value* index) {
    Value* const log =
        builder_.CreateInBoundsPtrAdd(step_.getArg(kFrame), builder_.getInt64(sites_[check.site].log));
    builder_.CreateStore(entry, builder_.CreateInBoundsGEP(entry->getType(), log, index));
  }

  void record(Value* entry, const Check& check) {
    store_entry(entry, check, rank_);
    if (check.is_certain) return;
    builder_.SetInsertPoint(rank_->getNextNode());
    store_entry(builder_.getInt64(0), check, rank_);
  }

  void append(Value* entry, const Check& check) {
    Type* const word = builder_.getInt64Ty();
    builder_.SetInsertPoint(step_.getEntryBlock().begin());
    Value* const length = builder_.CreateAlloca(word);
    const auto empty = [&] { builder_.CreateStore(builder_.getInt64(0), length); };
    const auto flush_before = [&](Instruction* next) {
      builder_.SetInsertPoint(next);
      call_checker("belay_simt_flush", builder_.getVoidTy(), check, {builder_.CreateLoad(word, length)});
      empty();
    };
    empty();
    flush_before(end_);

    builder_.SetInsertPoint(check.access);
    Value* const index = builder_.CreateLoad(word, length);
    store_entry(entry, check, index);
    Value* const longer = builder_.CreateNUWAdd(index, builder_.getInt64(1));
    builder_.CreateStore(longer, length);
    flush_before(
        add_rare_branch(builder_.CreateICmpEQ(longer, builder_.getInt64(simt::kMostThreads)), check.access));
  }

  static void make_conditional(Instruction& access, Value* allowed) {
    BasicBlock* const before = access.getParent();
    Instruction* const made = SplitBlockAndInsertIfThen(allowed, &access, false);
    BasicBlock* const after = access.getParent();
    access.moveBefore(made->getIterator());
    give_poison_unless_made(access, *before, *after);
  }

  Function& step_;
  IRBuilder<> builder_{step_.getContext()};
  const std::span<const simt::Site> sites_;
  const uint64_t first_site_;
  Instruction* rank_ = nullptr;
  Instruction* end_ = nullptr;  // The return after the last thread.
};

}  // namespace

void instrument(Function& step, std::span<const simt::Site> sites, uint64_t first_site, Checked which) {
  Instrumenter(step, sites, first_site).run(which);
}

}  // namespace belay::passes
