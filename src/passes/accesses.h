#pragma once

#include "passes/thread.h"

namespace belay::passes {

// One of an instruction's pointers.
struct Touched {
  unsigned operand;
  Access access;
  llvm::Value* bytes;
};
llvm::SmallVector<Touched, 2> touched_by(const Instruction& instruction);

// For an access that `refusing` may skip on the way to `after`.
void give_poison_unless_made(Instruction& access, llvm::BasicBlock& refusing, llvm::BasicBlock& after);

// A pointer that is to be checked.
struct MarkedAccess {
  unsigned operand;
  simt::Site site;  // Less its kind and its log.
};

// Marks the accesses that may reach UB or global memory. The marks go with them into the steps.
void mark_accesses(Thread& thread);
std::vector<MarkedAccess> marks_of(const Instruction& instruction);

// The pointer from which an address is computed. If the thread chooses among several, that is the choice.
llvm::Value* base_of(llvm::Value* address);

}  // namespace belay::passes
