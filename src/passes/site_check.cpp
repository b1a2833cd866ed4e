#include "passes/site_check.h"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace belay::passes {
namespace {

using namespace llvm;
using simt::RunLog;

constexpr StringLiteral kFlushEntries = "belay_simt_flush", kFlushRuns = "belay_simt_flush_runs";

}  // namespace

Instruction* add_rare_branch(Value* condition, Instruction& before) {
  return SplitBlockAndInsertIfThen(condition, &before, false,
                                   MDBuilder(before.getContext()).createUnlikelyBranchWeights());
}

CallInst* SiteCheck::call_checker(StringRef name, Type* result, std::initializer_list<Value*> more) {
  SmallVector<Value*> arguments = {function_.getArg(kContext), builder_.getInt64(number_)};
  arguments.append(more);
  return call_library(builder_, name, result, arguments);
}

void SiteCheck::tell_place(const Instruction& access, Instruction& before) {
  builder_.SetInsertPoint(&before);
  CallInst* const call = call_checker("belay_simt_place", builder_.getVoidTy());
  call->setDebugLoc(access.getDebugLoc());
  call->setTailCallKind(CallInst::TCK_NoTail);
}

SiteCheck::Position SiteCheck::position_of(Value* pointer) {
  CallInst* const limits =
      call_checker("belay_simt_limits", StructType::get(word_, word_), {base_of(pointer)});
  limits->setDoesNotAccessMemory();
  limits->setDoesNotThrow();
  limits->addFnAttr(Attribute::WillReturn);
  limits->getCalledFunction()->addFnAttr(Attribute::Speculatable);
  Value* const offset =
      builder_.CreateSub(builder_.CreatePtrToInt(pointer, word_), builder_.CreateExtractValue(limits, 0));
  Value* const span = builder_.CreateExtractValue(limits, 1);
  return {offset, span, builder_.CreateICmpULT(offset, span)};
}

Value* SiteCheck::entry_for(Value* address) {
  return builder_.CreateOr(address, builder_.CreateShl(step_.rank, simt::kRankShift));
}

Value* SiteCheck::refusal_for(Value* address) {
  return builder_.CreateOr(builder_.CreateAnd(address, simt::kAddressMask), simt::kRefused);
}

void SiteCheck::store(Value* word, Value* index, uint64_t offset) {
  Value* const log =
      builder_.CreateInBoundsPtrAdd(function_.getArg(kFrame), builder_.getInt64(site_.log + offset));
  builder_.CreateStore(word, builder_.CreateInBoundsGEP(word->getType(), log, index));
}

void SiteCheck::log_gate(Instruction& access) {
  builder_.SetInsertPoint(step_.rank->getNextNode());
  store(builder_.getInt8(0), step_.rank);
  builder_.SetInsertPoint(&access);
  store(builder_.getInt8(1), step_.rank);
}

void SiteCheck::check_once(Use& pointer, bool is_certain) {
  if (site_.is_logged() && !is_certain) {
    builder_.SetInsertPoint(step_.rank->getNextNode());
    store(builder_.getInt64(0), step_.rank);
  }
  check_at(pointer, step_.rank);
}

void SiteCheck::check_by_round(Use& pointer, PHINode& round, Value* rounds, Instruction& before_loop) {
  if (!site_.is_logged()) return check_at(pointer, nullptr);
  builder_.SetInsertPoint(&before_loop);
  Value* const first = append(kFlushEntries, simt::kMostThreads, rounds);
  builder_.SetInsertPoint(round.getParent()->getFirstInsertionPt());
  Value* const index = builder_.CreateNUWAdd(first, &round);
  store(builder_.getInt64(0), index);
  check_at(pointer, index);
}

// Returns the end of the block that runs in place of the access.
Instruction& SiteCheck::skip_if_outside(Use& pointer) {
  Instruction& access = access_at(pointer);
  builder_.SetInsertPoint(&access);
  Instruction *made, *refused;
  SplitBlockAndInsertIfThenElse(position_of(pointer).is_inside, &access, &made, &refused,
                                MDBuilder(access.getContext()).createLikelyBranchWeights());
  BasicBlock& after = *access.getParent();
  access.moveBefore(made->getIterator());
  give_poison_unless_made(access, *refused->getParent(), after);
  return *refused;
}

// This makes no call, so the loop around it can still be vectorised.
void SiteCheck::check_at(Use& pointer, Value* index) {
  Instruction& refused = skip_if_outside(pointer);
  if (!site_.is_logged()) return;
  builder_.SetInsertPoint(&refused);
  Value* const refusal = refusal_for(builder_.CreatePtrToInt(pointer, word_));
  builder_.SetInsertPoint(&access_at(pointer));
  Value* const address = builder_.CreatePtrToInt(pointer, word_);
  builder_.SetInsertPoint(refused.getSuccessor(0)->getFirstInsertionPt());
  PHINode* const logged = builder_.CreatePHI(word_, 2);
  logged->addIncoming(address, access_at(pointer).getParent());
  logged->addIncoming(refusal, refused.getParent());
  store(entry_for(logged), index);
}

// Returns the address, and leaves the builder where it is known to be inside.
Value* SiteCheck::refuse_if_outside(Use& pointer) {
  builder_.SetInsertPoint(&skip_if_outside(pointer));
  call_checker("belay_simt_refuse", builder_.getVoidTy(),
               {entry_for(refusal_for(builder_.CreatePtrToInt(pointer, word_)))});
  builder_.SetInsertPoint(&access_at(pointer));
  return builder_.CreatePtrToInt(pointer, word_);
}

// It starts as 0.
Value* SiteCheck::variable() {
  IRBuilder<> builder(&function_.getEntryBlock().front());
  Value* const variable = builder.CreateAlloca(word_);
  builder.CreateStore(builder.getInt64(0), variable);
  return variable;
}

// Returns the index of the first of `count` new entries. The checker reads the log when it is full, and after
// the last thread.
Value* SiteCheck::append(StringRef flush, uint64_t capacity, Value* count) {
  Instruction& next = *builder_.GetInsertPoint();
  const auto flush_before = [&](Instruction* place) {
    builder_.SetInsertPoint(place);
    call_checker(flush, builder_.getVoidTy(), {builder_.CreateLoad(word_, length_)});
    builder_.CreateStore(builder_.getInt64(0), length_);
    builder_.SetInsertPoint(&next);
  };
  if (!length_) {
    length_ = variable();
    flush_before(step_.end);
  }
  Value* const wanted = builder_.CreateNUWAdd(builder_.CreateLoad(word_, length_), count);
  flush_before(add_rare_branch(builder_.CreateICmpUGT(wanted, builder_.getInt64(capacity)), next));
  Value* const index = builder_.CreateLoad(word_, length_);
  builder_.CreateStore(builder_.CreateNUWAdd(index, count), length_);
  return index;
}

void SiteCheck::check_each_round(Use& pointer) {
  Value* const entry = entry_for(refuse_if_outside(pointer));
  if (site_.is_logged()) store(entry, append(kFlushEntries, simt::kMostThreads, builder_.getInt64(1)));
}

Value* SiteCheck::start_run(Value* address, Value* step) {
  Value* const index = append(kFlushRuns, RunLog::kCapacity, builder_.getInt64(1));
  store(entry_for(address), index, offsetof(RunLog, firsts));
  store(step, index, offsetof(RunLog, steps));
  return index;
}

void SiteCheck::check_in_runs(Use& pointer, Value* step, Instruction& before_loop) {
  if (!site_.is_logged()) return check_each_round(pointer);
  Value* const expected = variable();
  IRBuilder<>(&before_loop).CreateStore(builder_.getInt64(0), expected);
  Value* const address = refuse_if_outside(pointer);
  Instruction& access = access_at(pointer);
  builder_.SetInsertPoint(SplitBlockAndInsertIfThen(
      builder_.CreateICmpNE(address, builder_.CreateLoad(word_, expected)), &access, false));
  start_run(address, step);
  builder_.SetInsertPoint(&access);
  store(address, builder_.CreateLoad(word_, length_), offsetof(RunLog, lasts) - sizeof(uint64_t));
  builder_.CreateStore(builder_.CreateAdd(address, step), expected);
}

Value* SiteCheck::rounds_inside(Walk walk, Instruction& before) {
  builder_.SetInsertPoint(&before);
  const auto [offset, span, is_inside] = position_of(walk.first);
  Value* const one = builder_.getInt64(1);
  Value* const room = builder_.CreateSelect(builder_.CreateIsNeg(walk.step), offset,
                                            builder_.CreateSub(builder_.CreateSub(span, one), offset));
  Value* const distance =
      builder_.CreateFreeze(builder_.CreateBinaryIntrinsic(Intrinsic::abs, walk.step, builder_.getFalse()));
  Value* const steps =
      builder_.CreateUDiv(room, builder_.CreateBinaryIntrinsic(Intrinsic::umax, distance, one));
  Value* const rounds = builder_.CreateSelect(builder_.CreateIsNull(distance), builder_.getInt64(UINT64_MAX),
                                              builder_.CreateAdd(steps, one));
  return builder_.CreateSelect(is_inside, rounds, builder_.getInt64(0));
}

void SiteCheck::log_run(Walk walk, Value* rounds, Instruction& before) {
  if (!site_.is_logged()) return;
  builder_.SetInsertPoint(&before);
  builder_.SetInsertPoint(SplitBlockAndInsertIfThen(builder_.CreateIsNotNull(rounds), &before, false));
  Value* const first = builder_.CreatePtrToInt(walk.first, word_);
  Value* const reach = builder_.CreateMul(walk.step, builder_.CreateSub(rounds, builder_.getInt64(1)));
  Value* const last = builder_.CreateAdd(first, reach);
  store(last, start_run(first, walk.step), offsetof(RunLog, lasts));
}

}  // namespace belay::passes
