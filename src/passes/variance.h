#pragma once

#include <llvm/IR/Dominators.h>

#include "passes/thread.h"

namespace belay::passes {

// How a thread's values differ from those of its neighbours in a row. This only guides choices that affect
// speed: the library never gives one step threads whose keys turn out to differ.
class Variance {
 public:
  explicit Variance(const Thread& thread);

  bool varies(const llvm::Value* value) const { return varying_.contains(value); }

  // Whether every step has the value without doing anything.
  bool is_given(const llvm::Value* value) const;
  // Whether a step computes it again, from the thread's index, given values and keys. The vectoriser then
  // sees which addresses follow each other, as it would not if they came from the frame.
  bool is_recomputed(const llvm::Value* value);
  // Whether it is kept as a simt::Key, if it is not recomputed.
  bool is_key(const llvm::Value* value) const;

 private:
  bool differs(const llvm::Instruction& instruction, const llvm::DominatorTree& dominators) const;

  const Thread& thread_;
  llvm::DenseSet<const llvm::Value*> varying_;
  llvm::DenseMap<const llvm::Value*, bool> recomputed_;
};

}  // namespace belay::passes
