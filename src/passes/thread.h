// The stages that turn the function of one SIMT thread into the steps of instructions/simt/steps.h.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <optional>
#include <vector>

#include "instructions/simt/steps.h"

namespace belay::passes {

using llvm::BasicBlock;

// Not Belay's own types with these names.
using llvm::Function;
using llvm::Instruction;
using llvm::Loop;

// The parameters of a simt::Step.
enum Parameter { kFrame, kClosure, kContext, kFirstX, kEndX, kY, kZ, kRow };

// One thread's work, with every call inlined, in a function that has the parameters of a step.
struct Thread {
  llvm::Function* function;
  llvm::BasicBlock* set_up;  // Computes what is the same for the whole block.
  llvm::Instruction* x;      // Stands for threadIdx.x, and starts the block after `set_up`.
  bool synchronises_by_hand = false;
};

// Runs LLVM's passes, named as for `opt`.
using Optimise = llvm::function_ref<void(llvm::Function&, llvm::StringRef passes)>;

// All of the stages. Gives a simt::Program, or null for a thread that must run as it is written.
llvm::Constant* compile_program(llvm::Function& source, uint64_t closure_bytes, Optimise optimise);

// Gives nothing if the thread makes a call that cannot be inlined, and that may need to know the thread.
std::optional<Thread> flatten(llvm::Function& source, uint64_t closure_bytes, Optimise optimise);

// Adds stops where threads must take turns, or where it pays that they do. Returns all, in program order.
std::vector<llvm::CallInst*> place_stops(Thread& thread);

struct Steps {
  struct Step {
    simt::Wait wait;
    uint64_t batched_function;
    llvm::Constant* combine;
    llvm::Function* function;
    std::vector<simt::Key> keys;
  };
  llvm::Function* set_up;
  std::vector<Step> steps;
  uint64_t frame_bytes;
};
// Uses up the thread.
Steps cut_into_steps(Thread& thread, const std::vector<llvm::CallInst*>& stops);

// A simt::Outline, before it is laid out.
struct StepOutline {
  std::vector<simt::RegularBlock> blocks;
  std::vector<simt::RegularSite> sites;
  std::vector<simt::Condition> conditions;
  uint64_t term_count = 0, depth = 0;
  bool spans_rows = true;
};
// Turns a copy of a step into its probe, and notes which of its sites are regular. They count from
// `first_site`.
StepOutline make_probe(llvm::Function& step, std::span<simt::Site> sites, uint64_t first_site);

// Makes a copy of a step check the bounds of its accesses and log their addresses.
enum class Checked { All, Irregular };
void instrument(llvm::Function& step, std::span<const simt::Site> sites, uint64_t first_site, Checked which);

// If the step starts with a volatile load of one address, makes that load once. A warp's lanes all see the
// same value on the card, whatever other cores are writing.
void share_first_look(llvm::Function& step);

// Tells the vectoriser that the step's threads do not depend on each other.
void mark_parallel(llvm::Function& step);

// Whether the instruction gives the same for the same operands, whenever it runs.
bool is_repeatable(const Instruction& instruction);

// Belay's atomic updates start with an atomic load. One that is volatile too only looks.
inline bool is_part_of_atomic_update(const Instruction& instruction) {
  return instruction.isAtomic() && !(llvm::isa<llvm::LoadInst>(instruction) && instruction.isVolatile());
}

inline bool calls(const llvm::Value& value, llvm::StringRef name) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&value);
  return call && call->getCalledOperand()->getName() == name;
}

// Emits a call of one of the library's functions.
inline llvm::CallInst* call_library(llvm::IRBuilder<>& builder, llvm::StringRef name, llvm::Type* result,
                                    llvm::ArrayRef<llvm::Value*> arguments) {
  const llvm::SmallVector<llvm::Type*> types(map_range(arguments, [](auto* one) { return one->getType(); }));
  auto* const type = llvm::FunctionType::get(result, types, false);
  return builder.CreateCall(builder.GetInsertBlock()->getModule()->getOrInsertFunction(name, type),
                            arguments);
}

template <class Predicate>
bool holds(const Loop& loop, const Predicate& predicate) {
  return any_of(loop.blocks(), [&](BasicBlock* block) { return any_of(*block, predicate); });
}

// A list that stays valid while the function is edited.
template <class Predicate>
std::vector<llvm::Instruction*> instructions_where(llvm::Function& function, const Predicate& predicate) {
  std::vector<llvm::Instruction*> found;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (predicate(instruction)) found.push_back(&instruction);
  }
  return found;
}

// The library's functions that the plugin knows by name.
constexpr llvm::StringLiteral kWait = "belay_simt_wait", kPoll = "belay_simt_poll",
                              kPollAsWritten = "belay_simt_poll_as_written",
                              kRunProgram = "belay_simt_run_program", kStaticArray = "belay_static_array",
                              kDynamicArray = "belay_dynamic_array",
                              kExpectPlainAccesses = "belay_expect_plain_accesses", kLocate = "belay_locate",
                              kLocateRounds = "belay_locate_rounds";

// What the names of steps start with.
constexpr llvm::StringLiteral kStep = "simt.step";

}  // namespace belay::passes
