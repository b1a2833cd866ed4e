#pragma once

#include <llvm/ADT/MapVector.h>

#include "passes/loop_plan.h"

namespace belay::passes {

// The arguments of belay_locate.
enum LocateArgument { kApi, kSite, kUnit, kPointer, kTransfer };

// What is known, before a loop of register code starts, of its first rounds.
struct Forecast {
  llvm::Value* rounds;  // How many the rest holds for. It may be 0.
  llvm::MapVector<llvm::CallBase*, Walk> walks;
  llvm::MapVector<llvm::Value*, llvm::Constant*> constants;  // Conditions, and the lengths of full masks.
};

// Emits the forecast's values in the loop's preheader. Gives nothing if the loop's length cannot be known.
std::optional<Forecast> forecast(Loop& loop, const llvm::DominatorTree& dominators,
                                 llvm::ScalarEvolution& evolution);

}  // namespace belay::passes
