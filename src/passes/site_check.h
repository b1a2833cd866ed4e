#pragma once

#include "passes/accesses.h"
#include "passes/loop_plan.h"

namespace belay::passes {

// Emits the code that checks one site of a step, and fills its log. Addresses are compared with limits that
// are found before the loop over threads, and an access that is out of bounds is skipped.
class SiteCheck {
 public:
  // What all of a step's sites need.
  struct Step {
    Instruction* rank;
    Instruction* end;  // The return after the last thread.
  };

  SiteCheck(Step step, const simt::Site& site, uint64_t number) : step_(step), site_(site), number_(number) {}

  void tell_place(const Instruction& access, Instruction& before);

  // For a regular access that threads may skip.
  void log_gate(Instruction& access);
  // For any other outside the thread's own loops. `is_certain` says that every thread gets there.
  void check_once(llvm::Use& pointer, bool is_certain);
  // For one in such a loop.
  void check_each_round(llvm::Use& pointer);
  // The same, if the address is likely to move by `step`. Rounds in which it does share an entry.
  void check_in_runs(llvm::Use& pointer, llvm::Value* step, Instruction& before_loop);

  // For one that rounds may skip, in a loop of at most kMostThreads, which `round` counts.
  void check_by_round(llvm::Use& pointer, llvm::PHINode& round, llvm::Value* rounds,
                      Instruction& before_loop);

  // For many rounds at once: how many are in bounds from the first on, and how many were made.
  llvm::Value* rounds_inside(Walk walk, Instruction& before);
  void log_run(Walk walk, llvm::Value* rounds, Instruction& before);

 private:
  llvm::CallInst* call_checker(llvm::StringRef name, llvm::Type* result,
                               std::initializer_list<llvm::Value*> more = {});
  // As simt::Limits has them.
  struct Position {
    llvm::Value *offset, *span, *is_inside;
  };
  Position position_of(llvm::Value* pointer);
  llvm::Value* entry_for(llvm::Value* address);
  llvm::Value* refusal_for(llvm::Value* address);
  Instruction& skip_if_outside(llvm::Use& pointer);
  void check_at(llvm::Use& pointer, llvm::Value* index);
  llvm::Value* refuse_if_outside(llvm::Use& pointer);

  llvm::Value* variable();
  llvm::Value* append(llvm::StringRef flush, uint64_t capacity, llvm::Value* count);
  llvm::Value* start_run(llvm::Value* address, llvm::Value* step);
  void store(llvm::Value* word, llvm::Value* index, uint64_t offset = 0);

  const Step step_;
  const simt::Site& site_;
  const uint64_t number_;
  Function& function_ = *step_.end->getFunction();
  llvm::IRBuilder<> builder_{function_.getContext()};
  llvm::Type* const word_ = builder_.getInt64Ty();
  llvm::Value* length_ = nullptr;  // The variable that counts what has been appended.
};

inline Instruction& access_at(const llvm::Use& pointer) {
  return *llvm::cast<Instruction>(pointer.getUser());
}

// Returns the end of a new block that runs if `condition` holds.
Instruction* add_rare_branch(llvm::Value* condition, Instruction& before);

}  // namespace belay::passes
