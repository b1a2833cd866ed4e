// What is done to a module once it has been optimised, when most of a kernel's calls have been inlined.
#pragma once

#include <llvm/Analysis/TargetLibraryInfo.h>

#include "passes/thread.h"

namespace belay::passes {

// Gives regular loops of register code a copy that checks nothing, and inlines belay_locate in the rest.
void speed_up_register_code(Function& function, llvm::TargetLibraryInfo& library);

// Tells the library of each look in a loop that flushes the cache and ends on what it reads. Returns whether
// there was one.
bool announce_polling(Function& function);

// Deletes the calls of belay_expect_plain_accesses whose pointers only ever reach instructions.
void keep_copies_deferred(llvm::Module& module);

// Makes code that may be waiting on volatile memory give other threads and cores their turns.
void give_turns(llvm::Module& module);

// Makes kernels check their loads and stores through raw pointers, whenever checks are on.
void check_raw_pointers(llvm::Module& module);

// The functions, followed by all that they call by name.
inline llvm::SetVector<Function*> with_callees(llvm::SetVector<Function*> functions) {
  for (size_t index = 0; index < functions.size(); ++index) {
    for (Instruction& one : llvm::instructions(*functions[index])) {
      const auto* call = llvm::dyn_cast<llvm::CallBase>(&one);
      if (call && call->getCalledFunction()) functions.insert(call->getCalledFunction());
    }
  }
  return functions;
}

}  // namespace belay::passes
