// An access at equal distances from thread to thread is checked before the loop over threads. Any other
// compares its address with limits that are found there, logs the address, and is skipped if it is out of
// bounds. None of that makes a call in the loop, which is therefore still vectorised.

#include <llvm/IR/Dominators.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "passes/accesses.h"
#include "passes/affine.h"

namespace belay::passes {
namespace {

using namespace llvm;
using simt::SiteKind;

constexpr uint64_t kLogBytes = simt::frame_array_bytes(sizeof(uint64_t));

class Instrumenter {
 public:
  Instrumenter(Function& step, uint64_t logs, std::vector<simt::Site>& sites)
      : step_(step), next_log_(logs), sites_(sites) {}

  uint64_t run() {
    const DominatorTree dominators(step_);
    const LoopInfo loops(dominators);
    // A step whose threads all trap has no loop.
    if (loops.empty()) return next_log_;
    const Loop& threads = **loops.begin();
    affine_.emplace(threads);
    std::vector<Check> checks;
    for (Instruction& one : instructions(step_)) {
      if (!threads.contains(&one)) continue;
      const bool is_in_loop = loops.getLoopDepth(one.getParent()) > 1;
      const bool is_certain = dominators.dominates(one.getParent(), threads.getLoopLatch());
      const std::vector<MarkedAccess> marks = marks_of(one);
      for (auto [operand, site] : marks) {
        Value *const pointer = one.getOperand(operand), *const base = base_of(pointer);
        const bool is_row = is_certain && !is_part_of_atomic_update(one) && site.bytes <= kLogBytes &&
                            affine_->is_affine(pointer) && affine_->is_uniform(base);
        site.kind = static_cast<uint64_t>(is_row       ? SiteKind::Row
                                          : is_in_loop ? SiteKind::InLoop
                                                       : SiteKind::Once);
        site.log = std::exchange(next_log_, next_log_ + kLogBytes);
        checks.push_back({&one, operand, base, sites_.size(), is_certain && marks.size() == 1});
        sites_.push_back(site);
      }
    }
    builder_.SetInsertPoint(threads.getHeader()->getFirstInsertionPt());
    rank_ = cast<Instruction>(builder_.CreateNUWAdd(step_.getArg(kRow), &threads.getHeader()->front()));
    end_ = threads.getLoopLatch()->getTerminator()->getSuccessor(0)->getTerminator();
    start_ = step_.getEntryBlock().getTerminator();
    builder_.SetInsertPoint(start_);
    Instruction* const placing = return_if(builder_.CreateICmpEQ(step_.getArg(kFirstX), step_.getArg(kEndX)));
    // Rows come first, while the loop's blocks are those that the analysis knows.
    std::ranges::stable_partition(checks,
                                  [&](const Check& check) { return kind_of(check) == SiteKind::Row; });
    for (const Check& check : checks) {
      tell_place(check, *placing);
      kind_of(check) == SiteKind::Row ? check_row(check) : check_each(check);
    }
    return next_log_;
  }

 private:
  struct Check {
    Instruction* access;
    unsigned operand;
    Value* base;
    size_t site;
    bool is_certain;  // Every thread gets there, and no other check of the same access turns it away.
  };

  SiteKind kind_of(const Check& check) const { return static_cast<SiteKind>(sites_[check.site].kind); }

  CallInst* call_checker(StringRef name, Type* result, const Check& check,
                         std::initializer_list<Value*> more = {}) {
    SmallVector<Value*> arguments = {step_.getArg(kObserver), builder_.getInt64(check.site)};
    arguments.append(more);
    return call_library(builder_, name, result, arguments);
  }

  Instruction* add_rare_branch(Value* condition, Instruction* before) {
    return SplitBlockAndInsertIfThen(condition, before, false,
                                     MDBuilder(step_.getContext()).createUnlikelyBranchWeights());
  }

  // Before the loop over threads.
  Instruction* return_if(Value* condition) {
    Instruction* const end = ReturnInst::Create(step_.getContext());
    ReplaceInstWithInst(add_rare_branch(condition, start_), end);
    return end;
  }

  void tell_place(const Check& check, Instruction& before) {
    builder_.SetInsertPoint(&before);
    CallInst* const call = call_checker("belay_simt_place", builder_.getVoidTy(), check);
    call->setDebugLoc(check.access->getDebugLoc());
    call->setTailCallKind(CallInst::TCK_NoTail);
  }

  void check_row(const Check& check) {
    Use& pointer = check.access->getOperandUse(check.operand);
    builder_.SetInsertPoint(start_);
    Value* const first_x = step_.getArg(kFirstX);
    Value* const last_x = builder_.CreateSub(step_.getArg(kEndX), builder_.getInt64(1));
    Value* const second_x = builder_.CreateBinaryIntrinsic(
        Intrinsic::umin, builder_.CreateAdd(first_x, builder_.getInt64(1)), last_x);
    const auto at = [&](Value* value, Value* x) { return affine_->evaluate(value, x, builder_); };
    Value* const shift = call_checker(
        "belay_simt_check_row", builder_.getInt64Ty(), check,
        {at(check.base, first_x), at(pointer, first_x), at(pointer, second_x), at(pointer, last_x)});
    return_if(builder_.CreateICmpEQ(shift, builder_.getInt64(simt::kOneByOne)));
    builder_.SetInsertPoint(check.access);
    pointer = builder_.CreatePtrAdd(pointer, shift);
  }

  void check_each(const Check& check) {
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
    kind_of(check) == SiteKind::InLoop ? append(entry, check) : record(entry, check);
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
  uint64_t next_log_;
  std::vector<simt::Site>& sites_;
  std::optional<AffineValues> affine_;
  Instruction* rank_ = nullptr;
  Instruction* start_ = nullptr;  // The jump to the first thread.
  Instruction* end_ = nullptr;    // The return after the last.
};

}  // namespace

uint64_t instrument(Function& step, uint64_t logs, std::vector<simt::Site>& sites) {
  return Instrumenter(step, logs, sites).run();
}

}  // namespace belay::passes
