#include <llvm/Analysis/ValueTracking.h>

#include "passes/kernel.h"

namespace belay::passes {
namespace {

using namespace llvm;

bool is_look(const Instruction& one) {
  return isa<LoadInst>(one) && one.isVolatile() && !isa<AllocaInst>(getUnderlyingObject(one.getOperand(0)));
}

void call_before(Instruction& next, StringRef name, ArrayRef<Value*> arguments = {}) {
  IRBuilder<> builder(&next);
  call_library(builder, name, builder.getVoidTy(), arguments);
}

// Lets threads outlive the call that starts them, if the scalar code after it may wait for them.
void overlap_with_threads(Module& module) {
  Function* const run_program = module.getFunction(kRunProgram);
  if (!run_program) return;
  SetVector<Instruction*> looks;
  for (User* user : to_vector(run_program->users())) {
    auto& call = cast<CallBase>(*user);
    SetVector<Function*> caller;
    caller.insert(call.getFunction());
    for (Function* function : with_callees(caller)) {
      const auto own = instructions_where(*function, is_look);
      looks.insert_range(own);
      if (!own.empty())
        call.setCalledFunction(
            module.getOrInsertFunction("belay_simt_start_program", call.getFunctionType()));
    }
  }
  for (Instruction* look : looks) call_before(*look, "belay_simt_give_turn");
}

}  // namespace

void give_turns(Module& module) {
  overlap_with_threads(module);
  // Any function may run on a thread's fiber, through a pointer or from another file. Steps have their stops.
  for (Function& function : module) {
    if (function.getName().starts_with(kStep)) continue;
    for (Instruction* look : instructions_where(function, is_look))
      call_before(*look, kPoll, look->getOperand(0));
  }
}

}  // namespace belay::passes
