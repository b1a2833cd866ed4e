#pragma once

#include "passes/thread.h"

namespace belay::passes {

// Finds the values in a step that are linear in the thread's index and in the rounds of its own loops, unless
// an integer wraps, and that can be computed before the loop over threads.
class AffineValues {
 public:
  // Within a row, threadIdx.y and z are constants.
  enum Scope { kWithinRow, kAcrossRows };

  AffineValues(const Loop& threads, const llvm::LoopInfo& loops, Scope scope = kWithinRow)
      : threads_(threads), loops_(loops), scope_(scope) {}

  bool is_affine(const llvm::Value* value, const BasicBlock* user) { return degree_for(value, user) <= 1; }
  bool is_uniform(const llvm::Value* value) { return degree(value) == 0; }

  // Emits the value as the step's first thread has it in those rounds. That is safe even if the thread would
  // not get there.
  llvm::Value* evaluate(llvm::Value* value, llvm::IRBuilder<>& builder,
                        llvm::ArrayRef<llvm::Value*> rounds = {});

 private:
  // As a polynomial. Two stands for anything else.
  int degree(const llvm::Value* value);
  int degree_for(const llvm::Value* value, const BasicBlock* user);
  int degree_of_result(const Instruction& instruction);

  const Loop& threads_;
  const llvm::LoopInfo& loops_;
  const Scope scope_;
  const llvm::Value* const x_ = &threads_.getHeader()->front();
  llvm::DenseMap<const llvm::Value*, int> degrees_;
  llvm::DenseMap<llvm::Value*, llvm::Value*> evaluated_;
};

}  // namespace belay::passes
