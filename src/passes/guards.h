#pragma once

#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/ValueHandle.h>

#include "passes/thread.h"

namespace belay::passes {

// Its values follow the loads that they may be, as those are guarded in turn.
struct RawAccess {
  Instruction* instruction;
  bool writes;
  llvm::WeakTrackingVH address;  // A vector of them for a gather or a scatter.
  llvm::WeakTrackingVH bytes;    // Of each lane, if there is a mask.
  llvm::WeakTrackingVH mask = nullptr;
  llvm::WeakTrackingVH base = nullptr;  // The pointer from which the address is computed.
  Instruction* update_start =
      nullptr;  // For a store, a load of the same bytes that is made or skipped with it.

  Instruction& first() const { return update_start ? *update_start : *instruction; }
};

// Emits the checks of one function, in terms of check/pointer_windows.h.
class Guards {
 public:
  struct Span {
    llvm::Value *begin, *end;
  };

  explicit Guards(Function& function);

  // With checks off, goes from the preheader to `header` instead of its own loop's.
  void enter_if_unchecked(BasicBlock& preheader, BasicBlock& header);
  // What the access's base may reach: everything, with checks off.
  Span find_limits(const RawAccess& access, Instruction& before);
  // Makes an access that leaves the limits ask the library first.
  void guard(const RawAccess& access, Span limits);

 private:
  struct Bytes {
    llvm::Value *begin, *count;
  };

  llvm::CallInst* call(llvm::StringRef name, llvm::Type* result, llvm::ArrayRef<llvm::Value*> arguments);
  llvm::Value* as_words(llvm::Value* pointers);
  Bytes whole_span(const RawAccess& access);
  Bytes active_span(const RawAccess& access);

  llvm::Module& module_;
  llvm::IRBuilder<> builder_{module_.getContext()};
  llvm::Type* const word_ = builder_.getInt64Ty();
  llvm::MDNode* const unlikely_ = llvm::MDBuilder(module_.getContext()).createUnlikelyBranchWeights();
  llvm::Value* windows_;
  uint32_t next_window_;
};

}  // namespace belay::passes
