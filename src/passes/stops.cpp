#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>

#include "belay/instructions/simt/batched_functions.h"
#include "passes/counter.h"
#include "passes/variance.h"

namespace belay::passes {
namespace {

using namespace llvm;
using simt::Wait;

// A loop with a smaller constant step walks the thread's own piece of memory, and is best left to the thread.
constexpr int64_t kShortestStride = 8;

void add_stop(Instruction& before, Wait wait, uint32_t batched_function = 0) {
  IRBuilder<> builder(&before);
  call_library(builder, kWait, builder.getVoidTy(),
               {builder.getInt32(static_cast<uint32_t>(wait)), builder.getInt32(batched_function),
                ConstantPointerNull::get(builder.getPtrTy())});
}

bool is_warp_stop(const Instruction& instruction) {
  return calls(instruction, kWait) &&
         cast<ConstantInt>(instruction.getOperand(0))->equalsInt(static_cast<uint32_t>(Wait::Warp));
}

// Belay's atomic updates retry a weak exchange, which waits for nobody. The user's exchanges are strong.
bool is_exchange(const Instruction& instruction, bool weak) {
  const auto* exchange = dyn_cast<AtomicCmpXchgInst>(&instruction);
  return exchange && exchange->isWeak() == weak;
}

// Whether the loop ends on what it reads from one place, in a way that expects somebody else to write there.
bool waits_for_memory(const Loop& loop, const LoopInfo& loops) {
  const bool polls = holds(loop, [](auto& one) { return calls(one, kPoll); });
  SmallVector<const Instruction*> pending;
  for (const BasicBlock* block : loop.blocks()) {
    for (const Instruction& one : *block) {
      if (is_exchange(one, true) && loops.getLoopFor(block) == &loop) return false;
      const bool watches =
          is_exchange(one, false) || (isa<LoadInst>(one) && (polls || one.isVolatile() || one.isAtomic()));
      if (watches && loop.isLoopInvariant(one.getOperand(0))) pending.push_back(&one);
    }
  }
  // What one lane has read may reach the exit through a warp function.
  if (!pending.empty() && !isa<PHINode>(loop.getHeader()->front())) return true;
  for (DenseSet<const Instruction*> seen; !pending.empty();) {
    const Instruction* one = pending.pop_back_val();
    if (!loop.contains(one) || !seen.insert(one).second) continue;
    if (one->isTerminator() && loop.isLoopExiting(one->getParent())) return true;
    for (const User* user : one->users()) pending.push_back(cast<Instruction>(user));
  }
  return false;
}

// Threads that read volatile memory which they also change count on their warp running in step.
void keep_warps_in_step(Function& function) {
  const auto accesses = instructions_where(function, [](auto& one) {
    return (isa<LoadInst, StoreInst>(one) && one.isVolatile()) || (isa<LoadInst>(one) && one.isAtomic()) ||
           is_exchange(one, false);
  });
  const auto base_of = [](Instruction* one) {
    return getUnderlyingObject(one->getOperand(isa<StoreInst>(one)));
  };
  DenseSet<const Value*> read, changed;
  for (Instruction* one : accesses)
    (isa<LoadInst>(one) && !is_part_of_atomic_update(*one) ? read : changed).insert(base_of(one));
  for (Instruction* access : accesses) {
    const Value* base = base_of(access);
    if (read.contains(base) && changed.contains(base) && !isa<AllocaInst>(base))
      add_stop(*access, Wait::Warp);
  }
}

// Those in whose start alone threads differ.
std::vector<std::pair<PHINode*, Counter>> counters_of(const Loop& loop, const Variance& variance) {
  std::vector<std::pair<PHINode*, Counter>> counters;
  for (PHINode& phi : loop.getHeader()->phis()) {
    const auto counter = as_counter(phi, loop);
    if (counter && !variance.varies(counter->step) && variance.varies(counter->start))
      counters.emplace_back(&phi, *counter);
  }
  return counters;
}

// Rewrites the counter as its start plus a distance that all threads share.
void count_from_zero(PHINode& phi, const Counter& counter, const Loop& loop) {
  IRBuilder<> builder(&phi);
  PHINode* distance = builder.CreatePHI(counter.step->getType(), 2);
  builder.SetInsertPoint(loop.getLoopLatch()->getTerminator());
  distance->addIncoming(Constant::getNullValue(distance->getType()), loop.getLoopPreheader());
  distance->addIncoming(builder.CreateAdd(distance, counter.step), loop.getLoopLatch());
  builder.SetInsertPoint(loop.getHeader()->getFirstInsertionPt());
  phi.replaceAllUsesWith(counter.advanced(counter.start, distance, builder));
  phi.eraseFromParent();
}

// Once it is cut into steps, nothing else tells the compiler that this was a loop.
void expect_more_rounds(const Loop& loop) {
  Instruction& branch = *loop.getLoopLatch()->getTerminator();
  if (branch.getNumSuccessors() != 2) return;
  MDBuilder weights(branch.getContext());
  const bool repeats_if_true = branch.getSuccessor(0) == loop.getHeader();
  branch.setMetadata(LLVMContext::MD_prof,
                     weights.createBranchWeights(repeats_if_true ? 15 : 1, repeats_if_true ? 1 : 15));
}

bool works_before_stopping(const BasicBlock* block) {
  for (DenseSet<const BasicBlock*> seen; block && seen.insert(block).second;
       block = block->getUniqueSuccessor()) {
    for (const Instruction& one : *block) {
      if (isa<ReturnInst>(one) || calls(one, kWait)) return false;
      if (one.mayHaveSideEffects() && !one.isLifetimeStartOrEnd()) return true;
    }
  }
  return true;
}

// In a loop that strides by the number of threads, neighbouring threads touch neighbouring memory. So all
// threads do one round before any does the next, as on the card.
void stop_at_each_round(const Loop& loop, const Thread& thread) {
  Variance variance(thread);
  const auto counters = counters_of(loop, variance);
  const bool strides = any_of(make_second_range(counters), [&](const Counter& counter) {
    const auto* constant = dyn_cast<ConstantInt>(counter.step);
    return (counter.start == thread.x || variance.is_recomputed(counter.start)) &&
           (!constant || std::abs(constant->getSExtValue()) >= kShortestStride);
  });
  if (!strides) return;
  for (const auto& [phi, counter] : counters) count_from_zero(*phi, counter, loop);
  add_stop(*loop.getHeader()->getFirstInsertionPt(), Wait::None);
  expect_more_rounds(loop);
  SmallVector<BasicBlock*> exits;
  loop.getUniqueExitBlocks(exits);
  for (BasicBlock* exit : exits) {
    if (works_before_stopping(exit)) add_stop(*exit->getFirstInsertionPt(), Wait::None);
  }
}

std::optional<uint32_t> batched_function_of(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  if (!call || !call->getType()->isFloatTy()) return std::nullopt;
  StringRef name = call->getCalledOperand()->getName();
  if (!name.consume_back(name.consume_front("llvm.") ? ".f32" : "f")) return std::nullopt;
  const auto* found = find_if(simt::kBatchedFunctions, [&](const auto& one) { return name == one.name; });
  if (found == std::end(simt::kBatchedFunctions)) return std::nullopt;
  return found - simt::kBatchedFunctions;
}

// That pays where neighbouring threads all make the call: not in a loop of their own, nor depending on their
// data.
void batch_functions(const Thread& thread, const DominatorTree& dominators, const LoopInfo& loops) {
  Function& function = *thread.function;
  Variance variance(thread);
  const PostDominatorTree post_dominators(function);
  const auto is_made_together = [&](const BasicBlock* block) {
    const Loop* loop = loops.getLoopFor(block);
    if (loop && none_of(*loop->getHeader(), [](auto& one) { return calls(one, kWait); })) return false;
    for (auto* node = dominators.getNode(block)->getIDom(); node; node = node->getIDom()) {
      if (post_dominators.dominates(block, node->getBlock())) continue;
      const Value* condition = node->getBlock()->getTerminator()->getOperand(0);
      if (variance.varies(condition) && !variance.is_recomputed(condition)) return false;
      block = node->getBlock();
    }
    return true;
  };
  const auto pays = [&](const Instruction& one) {
    return batched_function_of(one) && variance.varies(one.getOperand(0)) &&
           is_made_together(one.getParent());
  };
  for (Instruction* call : instructions_where(function, pays)) {
    IRBuilder<> builder(call);
    Value* const rank =
        builder.CreateNUWAdd(function.getArg(kRow), builder.CreateZExt(thread.x, builder.getInt64Ty()));
    Value* const batch =
        builder.CreateInBoundsPtrAdd(function.getArg(kFrame), builder.getInt64(simt::kBatchOffset));
    Value* const place = builder.CreateInBoundsGEP(call->getType(), batch, rank);
    builder.CreateStore(call->getOperand(0), place);
    add_stop(*call, Wait::Function, *batched_function_of(*call));
    call->replaceAllUsesWith(builder.CreateLoad(call->getType(), place));
    call->eraseFromParent();
  }
}

// Lanes that skip a warp function must not reach the next round's before the others have caught up.
bool must_rejoin(const Loop& loop, const DominatorTree& dominators, const LoopInfo& loops) {
  return holds(loop, is_warp_stop) && holds(loop, [&](const Instruction& one) {
           return calls(one, kWait) && (loops.getLoopFor(one.getParent()) != &loop ||
                                        !dominators.dominates(one.getParent(), loop.getLoopLatch()));
         });
}

// Every block comes after those that lead to it, and what follows a loop comes after all of the loop.
void list_backwards(BasicBlock* block, const LoopInfo& loops, DenseSet<BasicBlock*>& seen,
                    std::vector<BasicBlock*>& blocks) {
  if (!seen.insert(block).second) return;
  SmallVector<BasicBlock*> later;
  if (loops.isLoopHeader(block)) loops.getLoopFor(block)->getUniqueExitBlocks(later);
  append_range(later, reverse(successors(block)));
  for (BasicBlock* next : later) list_backwards(next, loops, seen, blocks);
  blocks.push_back(block);
}

// Without loops that wait, `volatile` only steers the card's caches.
void drop_volatile(Function& function) {
  for (Instruction& one : instructions(function)) {
    if (auto* load = dyn_cast<LoadInst>(&one); load && load->isVolatile()) {
      load->setVolatile(false);
      load->setAtomic(AtomicOrdering::NotAtomic);
    }
    if (auto* store = dyn_cast<StoreInst>(&one)) store->setVolatile(false);
  }
}

}  // namespace

std::vector<CallInst*> place_stops(Thread& thread) {
  Function& function = *thread.function;
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  thread.synchronises_by_hand = any_of(
      instructions(function), [](auto& one) { return isa<FenceInst>(one) || is_exchange(one, false); });
  keep_warps_in_step(function);
  auto simple_loops = loops.getLoopsInPreorder();
  erase_if(simple_loops, [](const Loop* loop) { return !loop->isLoopSimplifyForm(); });
  for (const Loop* loop : simple_loops) stop_at_each_round(*loop, thread);
  batch_functions(thread, dominators, loops);
  for (const Loop* loop : reverse(simple_loops)) {
    Instruction& round_end = *loop->getLoopLatch()->getTerminator();
    if (must_rejoin(*loop, dominators, loops)) add_stop(round_end, Wait::Warp);
    if (!waits_for_memory(*loop, loops)) continue;
    thread.synchronises_by_hand = true;
    add_stop(round_end, Wait::Poll);
  }
  for (Instruction* poll : instructions_where(function, [](auto& one) { return calls(one, kPoll); }))
    poll->eraseFromParent();
  if (!thread.synchronises_by_hand) drop_volatile(function);

  DenseSet<BasicBlock*> seen;
  std::vector<BasicBlock*> blocks;
  list_backwards(thread.set_up, loops, seen, blocks);
  std::vector<CallInst*> stops;
  for (BasicBlock* block : reverse(blocks)) {
    for (Instruction& one : *block) {
      if (calls(one, kWait)) stops.push_back(cast<CallInst>(&one));
    }
  }
  return stops;
}

}  // namespace belay::passes
