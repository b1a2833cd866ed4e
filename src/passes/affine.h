#pragma once

#include "passes/thread.h"

namespace belay::passes {

// Finds the addresses in a step that move by equal distances from each thread to the next, unless an integer
// wraps, and that can be computed before the loop over threads.
class AffineValues {
 public:
  explicit AffineValues(const llvm::Loop& threads) : threads_(threads), x_(&threads.getHeader()->front()) {}

  bool is_affine(const llvm::Value* value) { return degree(value) <= 1; }
  bool is_uniform(const llvm::Value* value) { return degree(value) == 0; }

  // Emits the value as the thread with index `x` has it.
  llvm::Value* evaluate(llvm::Value* value, llvm::Value* x, llvm::IRBuilder<>& builder);

 private:
  // As a polynomial in x. Two stands for anything else.
  int degree(const llvm::Value* value);

  const llvm::Loop& threads_;
  const llvm::Value* x_;
  llvm::DenseMap<const llvm::Value*, int> degrees_;
  llvm::DenseMap<std::pair<llvm::Value*, llvm::Value*>, llvm::Value*> evaluated_;
};

}  // namespace belay::passes
