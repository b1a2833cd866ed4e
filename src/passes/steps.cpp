// The thread's function is wrapped in a loop over threads. Each stop is made to end the thread's turn, and
// gets a block that restores the values which are needed after it. A step is a copy of the whole function
// whose loop starts at one of those blocks.

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

#include "passes/variance.h"

namespace belay::passes {
namespace {

using namespace llvm;

// The blocks at whose start the value is still needed.
DenseSet<const BasicBlock*> live_blocks(const Instruction& value) {
  SmallVector<const BasicBlock*> pending;
  for (const Use& use : value.uses()) {
    const auto* phi = dyn_cast<PHINode>(use.getUser());
    pending.push_back(phi ? phi->getIncomingBlock(use) : cast<Instruction>(use.getUser())->getParent());
  }
  DenseSet<const BasicBlock*> live;
  while (!pending.empty()) {
    const BasicBlock* block = pending.pop_back_val();
    if (block != value.getParent() && live.insert(block).second) append_range(pending, predecessors(block));
  }
  return live;
}

bool marks(const Value& value, Intrinsic::ID mark, const AllocaInst& variable) {
  const auto* call = dyn_cast<IntrinsicInst>(&value);
  return call && call->getIntrinsicID() == mark && call->getArgOperand(0) == &variable;
}

bool outlives_a_turn(const AllocaInst& variable) {
  SmallVector<const Instruction*> pending;
  for (const User* user : variable.users()) {
    if (marks(*user, Intrinsic::lifetime_start, variable)) pending.push_back(cast<Instruction>(user));
  }
  if (pending.empty()) pending.push_back(&variable);
  for (DenseSet<const BasicBlock*> seen; !pending.empty();) {
    const Instruction* one = pending.pop_back_val();
    if (calls(*one, kWait)) return true;
    if (marks(*one, Intrinsic::lifetime_end, variable)) continue;
    if (!one->isTerminator()) {
      pending.push_back(one->getNextNode());
      continue;
    }
    for (const BasicBlock* next : successors(one)) {
      if (seen.insert(next).second) pending.push_back(&next->front());
    }
  }
  return false;
}

class Cutter {
 public:
  explicit Cutter(Thread& thread) : thread_(thread), function_(*thread.function) {}

  Steps cut(const std::vector<CallInst*>& waits) {
    BasicBlock* const start = thread_.x->getParent();
    move_variables_to_frame();
    stops_.push_back({{simt::Wait::None, 0, ConstantPointerNull::get(builder_.getPtrTy())}, start, start});
    for (CallInst* wait : waits) {
      const auto number = [&](int index) {
        return cast<ConstantInt>(wait->getArgOperand(index))->getZExtValue();
      };
      BasicBlock* const after = wait->getParent()->splitBasicBlock(wait->getNextNode());
      stops_.push_back(
          {{static_cast<simt::Wait>(number(0)), number(1), cast<Constant>(wait->getArgOperand(2))},
           after,
           nullptr,
           wait});
    }
    variance_.emplace(thread_);
    const auto values = instructions_where(function_, [&](auto& one) { return !variance_->is_given(&one); });
    for (Instruction* value : values) {
      const auto live = live_blocks(*value);
      for (Stop& stop : drop_begin(stops_)) {
        if (live.contains(stop.after)) stop.live.push_back(value);
      }
    }
    loop_over_threads(start);
    carry_live_values();
    share_set_up();
    return copy_steps();
  }

 private:
  struct Stop {
    Steps::Step step;
    BasicBlock* after;
    BasicBlock* restore;
    CallInst* wait;
    std::vector<Instruction*> live;
    DenseMap<Value*, Value*> restored{};
  };

  BasicBlock* new_block(BasicBlock* before = nullptr) {
    return BasicBlock::Create(function_.getContext(), "", &function_, before);
  }

  uint64_t reserve(uint64_t bytes) {
    return std::exchange(frame_bytes_, frame_bytes_ + alignTo(bytes, simt::kFrameAlignment));
  }
  uint64_t size_of(Type* type) const { return function_.getDataLayout().getTypeAllocSize(type); }
  Value* in_frame(uint64_t offset) {
    return builder_.CreateInBoundsPtrAdd(function_.getArg(kFrame), builder_.getInt64(offset));
  }
  Value* element(uint64_t array, Type* type, Value* rank) {
    return builder_.CreateInBoundsGEP(type, in_frame(array), rank);
  }
  Value* rank_of(Value* x) {
    return builder_.CreateNUWAdd(function_.getArg(kRow), builder_.CreateZExt(x, builder_.getInt64Ty()));
  }
  // The vectoriser wants whole bytes.
  Type* stored_type(Type* type) { return type->isIntegerTy() ? builder_.getIntNTy(8 * size_of(type)) : type; }

  // Variables that could not be kept in registers, such as arrays, and that are in scope at a stop.
  void move_variables_to_frame() {
    for (Instruction* one : instructions_where(function_, [](auto& one) { return isa<AllocaInst>(one); })) {
      auto& variable = cast<AllocaInst>(*one);
      if (!outlives_a_turn(variable)) {
        variable.moveBefore(thread_.set_up->begin());
        continue;
      }
      for (User* user : make_early_inc_range(variable.users())) {
        if (cast<Instruction>(user)->isLifetimeStartOrEnd()) cast<Instruction>(user)->eraseFromParent();
      }
      const uint64_t bytes =
          alignTo(*variable.getAllocationSize(function_.getDataLayout()), variable.getAlign());
      builder_.SetInsertPoint(thread_.x->getNextNode());
      variable.replaceAllUsesWith(element(reserve(simt::frame_array_bytes(bytes)),
                                          ArrayType::get(builder_.getInt8Ty(), bytes), rank_of(thread_.x)));
      variable.eraseFromParent();
    }
  }

  void loop_over_threads(BasicBlock* start) {
    const auto returns = instructions_where(function_, [](auto& one) { return isa<ReturnInst>(one); });
    entry_ = new_block(thread_.set_up);
    head_ = new_block(start);
    BasicBlock *const latch = new_block(), *const exit = new_block();
    builder_.SetInsertPoint(entry_);
    builder_.CreateBr(head_);

    builder_.SetInsertPoint(head_);
    PHINode* const x = builder_.CreatePHI(builder_.getInt64Ty(), 2);
    narrow_x_ = builder_.CreateTrunc(x, builder_.getInt32Ty(), "", true, true);
    rank_ = rank_of(x);
    builder_.CreateBr(start);

    builder_.SetInsertPoint(latch);
    PHINode* const next_stop = builder_.CreatePHI(builder_.getInt8Ty(), stops_.size());
    builder_.CreateStore(next_stop, element(0, builder_.getInt8Ty(), rank_));
    Value* const next_x = builder_.CreateAdd(x, builder_.getInt64(1), "", true, true);
    builder_.CreateCondBr(builder_.CreateICmpEQ(next_x, function_.getArg(kEndX)), exit, head_);
    x->addIncoming(function_.getArg(kFirstX), entry_);
    x->addIncoming(next_x, latch);
    builder_.SetInsertPoint(exit);
    builder_.CreateRetVoid();

    const auto end_turn = [&](BasicBlock* block, uint8_t stop) {
      block->getTerminator()->eraseFromParent();
      IRBuilder<>(block).CreateBr(latch);
      next_stop->addIncoming(builder_.getInt8(stop), block);
    };
    for (Instruction* end : returns) end_turn(end->getParent(), simt::kFinished);
    for (size_t number = 1; number < stops_.size(); ++number) {
      Stop& stop = stops_[number];
      end_turn(stop.wait->getParent(), number);
      stop.wait->eraseFromParent();
      stop.restore = new_block(stop.after);
      IRBuilder<>(stop.restore).CreateBr(stop.after);
    }
  }

  Value* restore(Value* value, Stop& stop) {
    if (variance_->is_given(value)) return value;
    if (Value* known = stop.restored.lookup(value)) return known;
    auto* const original = cast<Instruction>(value);
    if (variance_->is_recomputed(value)) {
      Instruction* copy = original->clone();
      for (Use& operand : copy->operands()) operand = restore(operand, stop);
      copy->insertBefore(stop.restore->getTerminator()->getIterator());
      return stop.restored[value] = copy;
    }
    Type* const type = stored_type(value->getType());
    const auto [array, is_new] = arrays_.try_emplace(original, 0);
    if (is_new) array->second = reserve(simt::frame_array_bytes(size_of(type)));
    const bool is_key = variance_->is_key(value);
    if (is_key) stop.step.keys.push_back({array->second, size_of(type)});
    builder_.SetInsertPoint((is_key ? entry_ : stop.restore)->getTerminator());
    Value* const rank = is_key ? rank_of(function_.getArg(kFirstX)) : rank_;
    Value* const loaded = builder_.CreateLoad(type, element(array->second, type, rank));
    return stop.restored[value] = builder_.CreateTrunc(loaded, value->getType());
  }

  void carry_live_values() {
    MapVector<Instruction*, SmallVector<Stop*>> carried;
    for (Stop& stop : stops_) {
      for (Instruction* value : stop.live) {
        restore(value, stop);
        carried[value].push_back(&stop);
      }
    }
    for (const auto& [value, array] : arrays_) {
      Type* const type = stored_type(value->getType());
      builder_.SetInsertPoint(*value->getInsertionPointAfterDef());
      builder_.CreateStore(builder_.CreateZExt(value, type), element(array, type, rank_));
    }
    for (const auto& [value, stops] : carried) {
      SSAUpdater updater;
      updater.Initialize(value->getType(), "");
      updater.AddAvailableValue(value->getParent(), value);
      for (Stop* stop : stops) updater.AddAvailableValue(stop->restore, stop->restored[value]);
      for (Use* use : to_vector(make_pointer_range(value->uses()))) updater.RewriteUseAfterInsertions(*use);
    }
    thread_.x->replaceAllUsesWith(narrow_x_);
    thread_.x->eraseFromParent();
  }

  // The set-up becomes a dead end that leaves its results in the frame.
  void share_set_up() {
    BasicBlock* const set_up = thread_.set_up;
    set_up->getTerminator()->eraseFromParent();
    const auto values = to_vector(make_pointer_range(*set_up));
    Instruction* const end = IRBuilder<>(set_up).CreateRetVoid();
    for (Instruction* value : values) {
      if (isa<AllocaInst>(value)) {
        value->moveBefore(entry_->begin());
      } else if (value->isUsedOutsideOfBlock(set_up)) {
        const uint64_t place = reserve(size_of(value->getType()));
        builder_.SetInsertPoint(end);
        builder_.CreateStore(value, in_frame(place));
        builder_.SetInsertPoint(entry_->getTerminator());
        value->replaceUsesOutsideBlock(builder_.CreateLoad(value->getType(), in_frame(place)), set_up);
      }
    }
  }

  // A copy of the function in which `from` leads to `to`.
  Function* copy_with_jump(BasicBlock* from, BasicBlock* to) {
    ValueToValueMapTy copies;
    Function* copy = CloneFunction(&function_, copies);
    auto* const block = cast<BasicBlock>(copies[from]);
    block->getSingleSuccessor()->removePredecessor(block, true);
    block->getTerminator()->setSuccessor(0, cast<BasicBlock>(copies[to]));
    removeUnreachableBlocks(*copy);
    // Joins that have one way in left would hide the bases of pointers.
    for (Instruction* join : instructions_where(*copy, [](auto& one) { return isa<PHINode>(one); })) {
      if (Value* only = cast<PHINode>(join)->hasConstantValue()) {
        join->replaceAllUsesWith(only);
        join->eraseFromParent();
      }
    }
    return copy;
  }

  Steps copy_steps() {
    Steps result{copy_with_jump(entry_, thread_.set_up), {}, frame_bytes_};
    for (Stop& stop : stops_) {
      stop.step.function = copy_with_jump(head_, stop.restore);
      result.steps.push_back(stop.step);
    }
    function_.eraseFromParent();
    return result;
  }

  Thread& thread_;
  Function& function_;
  IRBuilder<> builder_{function_.getContext()};
  std::optional<Variance> variance_;
  std::vector<Stop> stops_;
  MapVector<Instruction*, uint64_t> arrays_;  // Where in the frame each value is kept.
  uint64_t frame_bytes_ = simt::kFrameHeaderBytes;
  BasicBlock *entry_ = nullptr, *head_ = nullptr;
  Value *narrow_x_ = nullptr, *rank_ = nullptr;
};

// Variables that stay on the step's stack are used by one thread after another.
bool may_use_stack(const Instruction& instruction) {
  return any_of(instruction.operands(), [](const Value* operand) {
    SmallVector<const Value*> bases;
    if (operand->getType()->isPointerTy()) getUnderlyingObjects(operand, bases);
    return any_of(bases, [](const Value* base) { return isa<AllocaInst>(base); });
  });
}

}  // namespace

Steps cut_into_steps(Thread& thread, const std::vector<CallInst*>& stops) {
  return Cutter(thread).cut(stops);
}

void mark_parallel(Function& step) {
  LLVMContext& context = step.getContext();
  MDNode* const group = MDNode::getDistinct(context, {});
  for (Instruction& one : instructions(step)) {
    if (one.mayReadOrWriteMemory() && !may_use_stack(one))
      one.setMetadata(LLVMContext::MD_access_group, group);
  }
  const auto hint = [&](StringRef name, Metadata* value) -> Metadata* {
    return MDNode::get(context, {MDString::get(context, name), value});
  };
  // Rows are often no longer than a warp, and the code is compiled sooner for not being unrolled.
  Metadata* const once = ConstantAsMetadata::get(IRBuilder<>(context).getInt32(1));
  const DominatorTree dominators(step);
  for (const LoopInfo loops(dominators); Loop* threads : loops) {
    MDNode* id = MDNode::getDistinct(
        context, {nullptr, hint("llvm.loop.parallel_accesses", group),
                  hint("llvm.loop.interleave.count", once), hint("llvm.loop.unroll.count", once)});
    id->replaceOperandWith(0, id);
    threads->setLoopID(id);
  }
}

}  // namespace belay::passes
