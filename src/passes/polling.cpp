// A core that waits for a word of global memory may find it set at the first look, and then nothing that it
// does at run time shows that it was waiting. The shape of the loop does.

#include "passes/accesses.h"
#include "passes/kernel.h"

namespace belay::passes {
namespace {

using namespace llvm;

constexpr StringLiteral kFlush = "_ZN5belay16note_cache_flushERKNS_4CallEPKv";
// The pass runs several times on each function.
constexpr StringLiteral kSeen = "belay.polling_seen";

bool is_new_flush(const Instruction& one) {
  return (calls(one, kFlush) || calls(one, kPoll)) && !one.hasMetadata(kSeen);
}

// The value, and all within the loop that it is computed from. Addresses do not count.
SetVector<Instruction*> sources_of(Value* value, const Loop& loop) {
  SetVector<Instruction*> sources;
  const auto add = [&](Value* source) {
    if (auto* one = dyn_cast<Instruction>(source); one && loop.contains(one)) sources.insert(one);
  };
  add(value);
  for (size_t index = 0; index < sources.size(); ++index) {
    if (!isa<LoadInst>(sources[index])) for_each(sources[index]->operands(), add);
  }
  return sources;
}

// Whether it compares what the loop reads from the device's memory, and not with a count of its rounds.
bool awaits_memory(Instruction* comparison, const Loop& loop) {
  const auto reads_device = [](Instruction* one) {
    return isa<LoadInst>(one) && raw_base_of(one->getOperand(0));
  };
  const auto counts_rounds = [&](Instruction* one) {
    return isa<PHINode>(one) && one->getParent() == loop.getHeader() &&
           any_of(one->operands(), [&](Value* next) { return sources_of(next, loop).contains(one); });
  };
  if (!isa<CmpInst>(comparison)) return false;
  const SetVector<Instruction*> sources = sources_of(comparison, loop);
  return any_of(sources, reads_device) && none_of(sources, counts_rounds);
}

// The comparisons with memory that decide whether the loop goes on.
SetVector<Instruction*> looks_of(const Loop& loop) {
  SmallVector<BasicBlock*> exiting;
  loop.getExitingBlocks(exiting);
  SetVector<Instruction*> looks;
  for (BasicBlock* block : exiting) looks.insert_range(sources_of(block->getTerminator(), loop));
  looks.remove_if([&](Instruction* one) { return !awaits_memory(one, loop); });
  return looks;
}

}  // namespace

bool announce_polling(Function& function) {
  const Module& module = *function.getParent();
  if (!(module.getFunction(kFlush) || module.getFunction(kPoll)) || function.getName().starts_with(kStep))
    return false;
  const std::vector<Instruction*> flushes = instructions_where(function, is_new_flush);
  if (flushes.empty()) return false;
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  SetVector<Instruction*> all_looks;
  for (Instruction* flush : flushes) {
    for (const Loop* loop = loops.getLoopFor(flush->getParent()); loop; loop = loop->getParentLoop()) {
      const SetVector<Instruction*> looks = looks_of(*loop);
      if (looks.empty()) continue;
      all_looks.insert_range(looks);
      flush->setMetadata(kSeen, MDNode::get(function.getContext(), {}));
      break;
    }
  }
  for (Instruction* look : all_looks) {
    IRBuilder<> builder(look);
    call_library(builder, "belay_note_polling", builder.getVoidTy(), {});
  }
  return !all_looks.empty();
}

}  // namespace belay::passes
