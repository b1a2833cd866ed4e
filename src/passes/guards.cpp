#include "passes/guards.h"

#include <llvm/Support/DJB.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "check/pointer_windows.h"
#include "passes/accesses.h"

namespace belay::passes {

using namespace llvm;

// Functions start at different windows, so that one seldom displaces its caller's.
Guards::Guards(Function& function)
    : module_(*function.getParent()), next_window_(djbHash(function.getName())) {
  GlobalVariable* const variable = module_.getOrInsertGlobal("belay_pointer_windows", builder_.getPtrTy());
  variable->setThreadLocal(true);
  builder_.SetInsertPoint(function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  windows_ = builder_.CreateLoad(builder_.getPtrTy(), builder_.CreateThreadLocalAddress(variable));
}

void Guards::enter_if_unchecked(BasicBlock& preheader, BasicBlock& header) {
  builder_.SetInsertPoint(preheader.getTerminator());
  builder_.CreateCondBr(builder_.CreateIsNull(windows_), &header, preheader.getSingleSuccessor());
  preheader.getTerminator()->eraseFromParent();
}

Guards::Span Guards::find_limits(const RawAccess& access, Instruction& before) {
  constexpr uint32_t kHalf = kPointerWindows / 2;
  const uint32_t number = next_window_++ % kHalf + access.writes * kHalf;
  const auto load_extent = [&](size_t field) {
    Value* const extent =
        builder_.CreatePtrAdd(windows_, builder_.getInt64(number * sizeof(PointerWindow) + field));
    return Span{builder_.CreateLoad(word_, extent),
                builder_.CreateLoad(word_, builder_.CreateConstGEP1_64(word_, extent, 1))};
  };
  BasicBlock* const unchecked = before.getParent();
  builder_.SetInsertPoint(&before);
  Instruction* const checked = SplitBlockAndInsertIfThen(builder_.CreateIsNotNull(windows_), &before, false);

  builder_.SetInsertPoint(checked);
  const Span bases = load_extent(offsetof(PointerWindow, bases));
  Value* const base = as_words(access.base);
  Value* const is_elsewhere =
      builder_.CreateOr(builder_.CreateICmpULT(base, bases.begin), builder_.CreateICmpUGE(base, bases.end));
  builder_.SetInsertPoint(SplitBlockAndInsertIfThen(is_elsewhere, checked, false, unlikely_));
  call("belay_move_window", builder_.getVoidTy(), {windows_, builder_.getInt32(number), access.base});
  builder_.SetInsertPoint(checked);
  const Span limits = load_extent(offsetof(PointerWindow, limits));

  builder_.SetInsertPoint(&before);
  const auto or_else = [&](Value* limit, int64_t widest) {
    PHINode* const either = builder_.CreatePHI(word_, 2);
    either->addIncoming(limit, checked->getParent());
    either->addIncoming(builder_.getInt64(widest), unchecked);
    return either;
  };
  return {or_else(limits.begin, 0), or_else(limits.end, INT64_MAX)};
}

void Guards::guard(const RawAccess& access, Span limits) {
  Instruction& made = *access.instruction;
  Instruction& first = access.first();
  builder_.SetInsertPoint(&first);
  const Bytes whole = whole_span(access);
  // Outside the loops that the limits are outside, if it can be.
  IRBuilder<> early(
      isa<Constant>(whole.count) ? &*cast<PHINode>(limits.end)->getParent()->getFirstInsertionPt() : &first);
  Value* const starts = early.CreateBinaryIntrinsic(
      Intrinsic::usub_sat, early.CreateAdd(early.CreateSub(limits.end, limits.begin), early.getInt64(1)),
      whole.count);
  Value* const strays = builder_.CreateICmpUGE(builder_.CreateSub(whole.begin, limits.begin), starts);
  Instruction* const asking = SplitBlockAndInsertIfThen(strays, &first, false, unlikely_);
  BasicBlock *const making = made.getParent(), *const after = making->splitBasicBlock(made.getNextNode());

  builder_.SetInsertPoint(asking);
  builder_.SetCurrentDebugLocation(made.getDebugLoc());
  const Bytes exact = access.mask ? active_span(access) : whole;
  Value* const is_allowed = call("belay_admit_pointer", builder_.getInt1Ty(),
                                 {builder_.getInt32(access.writes), access.base, exact.begin, exact.count});
  BasicBlock& refusing = *builder_.CreateCondBr(is_allowed, making, after)->getParent();
  asking->eraseFromParent();
  give_poison_unless_made(made, refusing, *after);
}

// A report finds its line from the call's address.
CallInst* Guards::call(StringRef name, Type* result, ArrayRef<Value*> arguments) {
  CallInst* const made = call_library(builder_, name, result, arguments);
  made->addFnAttr(Attribute::NoMerge);
  made->setDoesNotThrow();
  return made;
}

Value* Guards::as_words(Value* pointers) {
  return builder_.CreatePtrToInt(pointers, pointers->getType()->getWithNewType(word_));
}

Guards::Bytes Guards::whole_span(const RawAccess& access) {
  if (access.address->getType()->isVectorTy()) return active_span(access);
  const uint64_t lanes = access.mask ? cast<FixedVectorType>(access.mask->getType())->getNumElements() : 1;
  return {as_words(access.address),
          builder_.CreateMul(builder_.CreateZExt(access.bytes, word_), builder_.getInt64(lanes))};
}

// From the lowest lane that is on to the highest.
Guards::Bytes Guards::active_span(const RawAccess& access) {
  Type* const words = access.mask->getType()->getWithNewType(word_);
  Value* addresses = access.address;
  if (!addresses->getType()->isVectorTy()) {
    Type* const lane = ArrayType::get(builder_.getInt8Ty(), cast<ConstantInt>(access.bytes)->getZExtValue());
    addresses = builder_.CreateGEP(lane, addresses, builder_.CreateStepVector(words));
  }
  const auto active_or = [&](Constant* other) {
    return builder_.CreateSelect(access.mask, as_words(addresses), other);
  };
  Value* const lowest = builder_.CreateIntMinReduce(active_or(Constant::getAllOnesValue(words)));
  Value* const highest = builder_.CreateIntMaxReduce(active_or(Constant::getNullValue(words)));
  Value* const count = builder_.CreateAdd(builder_.CreateSub(highest, lowest), access.bytes);
  Value* const is_any_on = builder_.CreateOrReduce(access.mask);
  return {builder_.CreateSelect(is_any_on, lowest, as_words(access.base)),
          builder_.CreateSelect(is_any_on, count, builder_.getInt64(0))};
}

}  // namespace belay::passes
