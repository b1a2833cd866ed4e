#include <dlfcn.h>
#include <llvm/Analysis/InlineCost.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include "passes/thread.h"

namespace belay::passes {
namespace {

using namespace llvm;

// Beyond these the thread is taken to be recursive.
constexpr int kDeepestCall = 64;
constexpr uint64_t kMostInstructions = 400'000;

// Nothing here copies a stop into two branches, so threads that reach one place in the source reach one stop.
// Loops end up rotated, with what does not change in them moved out.
constexpr StringLiteral kSimplify =
    "lower-expect,simplifycfg,sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,"
    "loop-mssa(licm,loop-rotate,licm),simplifycfg,instcombine<no-verify-fixpoint>,loop(loop-unroll-full),"
    "sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(licm),instsimplify,"
    "loop-simplify";

Function* callee_of(const CallBase& call) {
  return dyn_cast<Function>(call.getCalledOperand()->stripPointerCastsAndAliases());
}

bool is_inlinable(const Instruction& instruction) {
  const auto* call = dyn_cast<CallBase>(&instruction);
  Function* const callee = call ? callee_of(*call) : nullptr;
  return callee && !callee->isDeclaration() && isInlineViable(*callee).isSuccess();
}

// Belay's library and those that clang itself has loaded, such as the C library, know nothing of threads.
bool needs_fiber(const Instruction& instruction) {
  if (const auto* variable = dyn_cast<AllocaInst>(&instruction)) return !variable->isStaticAlloca();
  const auto* call = dyn_cast<CallBase>(&instruction);
  if (!call || call->isInlineAsm() || isa<IntrinsicInst>(call)) return false;
  const Function* callee = callee_of(*call);
  if (!callee) return true;
  const StringRef name = callee->getName();
  return !callee->isVarArg() && !name.starts_with("belay") && !name.starts_with("_ZN5belay") &&
         !name.starts_with("_ZNK5belay") && dlsym(RTLD_DEFAULT, name.str().c_str()) == nullptr;
}

// An exception ends the launch, so nothing needs to be unwound.
void drop_handlers(Function& function) {
  for (Instruction* invoke : instructions_where(function, [](auto& one) { return isa<InvokeInst>(one); }))
    changeToCall(cast<InvokeInst>(invoke));
  removeUnreachableBlocks(function);
}

bool inline_calls(Function& function, Optimise optimise) {
  for (int depth = 0; depth < kDeepestCall; ++depth) {
    auto found = instructions_where(function, is_inlinable);
    if (found.empty()) {
      // This may show where calls through pointers go.
      optimise(function, "sroa,early-cse,simplifycfg");
      found = instructions_where(function, is_inlinable);
    }
    if (found.empty()) return instructions_where(function, needs_fiber).empty();
    for (Instruction* instruction : found) {
      auto& call = cast<CallBase>(*instruction);
      call.setCalledOperand(callee_of(call));
      InlineFunctionInfo info;
      if (!InlineFunction(call, info, true).isSuccess()) return false;
    }
    drop_handlers(function);
    if (function.getInstructionCount() > kMostInstructions) break;
  }
  return false;
}

Function* copy_as_step(Function& source, uint64_t closure_bytes) {
  IRBuilder<> types(source.getContext());
  Type *pointer = types.getPtrTy(), *word = types.getInt64Ty();
  auto* type =
      FunctionType::get(types.getVoidTy(), {pointer, pointer, pointer, word, word, word, word, word}, false);
  Function* copy = Function::Create(type, Function::InternalLinkage, kStep, source.getParent());
  ValueToValueMapTy values;
  values[source.getArg(0)] = copy->getArg(kClosure);
  SmallVector<ReturnInst*> returns;
  CloneFunctionInto(copy, &source, values, CloneFunctionChangeType::GlobalChanges, returns);
  copy->setLinkage(Function::InternalLinkage);
  copy->removeFnAttr(Attribute::OptimizeNone);
  copy->addParamAttr(kClosure, Attribute::NoAlias);
  copy->addParamAttr(kClosure, Attribute::ReadOnly);
  copy->addDereferenceableParamAttr(kClosure, closure_bytes);
  return copy;
}

// The name of the thread-local variable whose address `value` is.
StringRef variable_at(const Value& value) {
  const auto* call = dyn_cast<IntrinsicInst>(&value);
  const bool is_address = call && call->getIntrinsicID() == Intrinsic::threadlocal_address;
  return is_address ? call->getArgOperand(0)->getName() : "";
}

using Indices = std::array<CallInst*, 3>;

// Replaces threadIdx by calls that stand for its parts. They have effects, so that nothing moves across them.
Indices stand_in_for_indices(Function& function) {
  IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  FunctionCallee index = function.getParent()->getOrInsertFunction("belay.index", builder.getInt32Ty());
  cast<Function>(index.getCallee())->setOnlyAccessesInaccessibleMemory();
  Type* const type = ArrayType::get(builder.getInt32Ty(), 3);
  Value* const variable = builder.CreateAlloca(type);
  Indices indices;
  for (CallInst*& part : indices) part = builder.CreateCall(index);
  for (unsigned axis = 0; axis < indices.size(); ++axis)
    builder.CreateStore(indices[axis], builder.CreateConstInBoundsGEP2_32(type, variable, 0, axis));
  const auto is_index = [](auto& one) { return variable_at(one) == "_ZN5belay4simt9threadIdxE"; };
  for (Instruction* address : instructions_where(function, is_index)) {
    address->replaceAllUsesWith(variable);
    address->eraseFromParent();
  }
  return indices;
}

// Belay's other thread-local variables, and the places of arrays in UB, do not change while a block runs.
void hoist_shared_values(Function& function, Instruction& before) {
  const DataLayout& layout = function.getDataLayout();
  for (Instruction* instruction : instructions_where(function, [](auto&) { return true; })) {
    if (auto* load = dyn_cast<LoadInst>(instruction)) {
      APInt offset(64, 0);
      Value* base = load->getPointerOperand()->stripAndAccumulateConstantOffsets(layout, offset, true);
      if (!variable_at(*base).starts_with("_ZN5belay")) continue;
      IRBuilder<> builder(&before);
      Value* address = builder.Insert(cast<Instruction>(base)->clone());
      load->setOperand(0, builder.CreatePtrAdd(address, builder.getInt(offset)));
      load->moveBefore(before.getIterator());
    } else if (calls(*instruction, kStaticArray) || calls(*instruction, kDynamicArray)) {
      instruction->moveBefore(before.getIterator());
    }
  }
}

}  // namespace

std::optional<Thread> flatten(Function& source, uint64_t closure_bytes, Optimise optimise) {
  if (Function* wait = source.getParent()->getFunction(kWait)) {
    wait->setConvergent();
    wait->addFnAttr(Attribute::NoMerge);
  }
  Function& function = *copy_as_step(source, closure_bytes);
  drop_handlers(function);
  if (!inline_calls(function, optimise)) {
    function.eraseFromParent();
    return std::nullopt;
  }
  // Loops that wait are found from their shape, and no copy is left deferred while threads run.
  const auto is_needless = [](auto& one) {
    return calls(one, kPollAsWritten) || calls(one, kExpectPlainAccesses);
  };
  for (Instruction* call : instructions_where(function, is_needless)) call->eraseFromParent();
  const auto [x, y, z] = stand_in_for_indices(function);
  hoist_shared_values(function, *x);
  optimise(function, kSimplify);

  BasicBlock* const set_up = x->getParent();
  set_up->splitBasicBlock(x);
  for (const auto& [index, parameter] : {std::pair(y, kY), std::pair(z, kZ)}) {
    index->replaceAllUsesWith(IRBuilder<>(index).CreateTrunc(function.getArg(parameter), index->getType()));
    index->eraseFromParent();
  }
  return Thread{&function, set_up, x};
}

}  // namespace belay::passes
