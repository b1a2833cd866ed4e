// Taking a tensor's address stops its core from putting copies off, since a plain load would miss them.
// Register loads and the C API's instructions do not, so a pointer that only they use need not stop anything.

#include <llvm/IR/InlineAsm.h>

#include "passes/kernel.h"

namespace belay::passes {
namespace {

using namespace llvm;

// belay::reg::address_of, belay_locate_rounds and belay::local_region, with one of which every instruction
// starts.
bool starts_instruction(const CallBase& call) {
  if (const auto* mark = dyn_cast<InlineAsm>(call.getCalledOperand()))
    return mark->getAsmString().contains("belay.register_access");
  return calls(call, kLocateRounds) ||
         call.getCalledOperand()->getName().starts_with("_ZN5belay12local_regionE");
}

// Follows arithmetic, and arguments into the functions that take them. A pointer that is stored is lost.
bool only_reaches_instructions(const Value& pointer) {
  SetVector<const Value*> derived;
  derived.insert(&pointer);
  for (size_t index = 0; index < derived.size(); ++index) {
    for (const Use& use : derived[index]->uses()) {
      const User* const user = use.getUser();
      if (isa<GetElementPtrInst, CastInst, BinaryOperator, PHINode, SelectInst, FreezeInst>(user)) {
        derived.insert(user);
      } else if (const auto* call = dyn_cast<CallBase>(user)) {
        if (calls(*call, kExpectPlainAccesses) || starts_instruction(*call)) continue;
        const Function* const callee = call->getCalledFunction();
        if (!callee || callee->isDeclaration() || callee->isInterposable() ||
            use.getOperandNo() >= callee->arg_size())
          return false;
        derived.insert(callee->getArg(use.getOperandNo()));
      } else if (!isa<ICmpInst>(user)) {
        return false;
      }
    }
  }
  return true;
}

}  // namespace

void keep_copies_deferred(Module& module) {
  Function* const expect = module.getFunction(kExpectPlainAccesses);
  if (!expect) return;
  for (User* user : to_vector(expect->users())) {
    auto* const call = cast<CallInst>(user);
    // Anything but the library's own result may be one of several pointers, with uses that are not its own.
    const Value& pointer = *call->getArgOperand(0);
    if (isa<CallBase>(pointer) && only_reaches_instructions(pointer)) call->eraseFromParent();
  }
}

}  // namespace belay::passes
