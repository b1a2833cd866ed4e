// The language's address spaces are gone by now, so every access of the user's is checked unless it is known
// to be to a variable. The limits of its pointer are looked up outside as many loops as can be, which leaves
// one comparison for the access itself. A tight loop keeps a copy without even that, for when checks are off.

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/Path.h>

#include <map>

#include "passes/accesses.h"
#include "passes/guards.h"
#include "passes/kernel.h"
#include "passes/loop_copy.h"

namespace belay::passes {
namespace {

using namespace llvm;

SmallVector<RawAccess, 2> accesses_of(Instruction& one) {
  const auto word = [&](uint64_t value) {
    return ConstantInt::get(Type::getInt64Ty(one.getContext()), value);
  };
  const auto masked = [&](bool writes) -> SmallVector<RawAccess, 2> {
    Type* const type = writes ? one.getOperand(0)->getType() : one.getType();
    if (!isa<FixedVectorType>(type)) return {};
    return {{&one, writes, one.getOperand(writes),
             word(one.getDataLayout().getTypeStoreSize(type->getScalarType())), one.getOperand(writes + 1)}};
  };
  if (const auto* intrinsic = dyn_cast<IntrinsicInst>(&one)) {
    const Intrinsic::ID id = intrinsic->getIntrinsicID();
    if (id == Intrinsic::masked_load || id == Intrinsic::masked_gather) return masked(false);
    if (id == Intrinsic::masked_store || id == Intrinsic::masked_scatter) return masked(true);
  }
  SmallVector<RawAccess, 2> accesses;
  for (const auto [operand, access, bytes] : touched_by(one))
    accesses.push_back({&one, access != Access::Read, one.getOperand(operand), bytes});
  return accesses;
}

std::string path_of(const DIFile& file) {
  const StringRef name = file.getFilename();
  return sys::path::is_absolute(name) ? name.str() : (file.getDirectory() + "/" + name).str();
}

// The access itself, or the way into the outermost loop in which its base does not change.
Instruction& place_for_limits(const RawAccess& access, const LoopInfo& loops) {
  Instruction* place = &access.first();
  for (const Loop* loop = loops.getLoopFor(place->getParent()); loop && loop->isLoopInvariant(access.base);
       loop = loop->getParentLoop()) {
    BasicBlock* const before = loop->getLoopPredecessor();
    if (before && before->getTerminator() != access.base) place = before->getTerminator();
  }
  return *place;
}

// Whether the load only leads up to the store, as in `++bins[index]`.
bool starts_update(Instruction& load, Instruction& store) {
  if (!isa<LoadInst>(load) || !isa<StoreInst>(store) || load.getParent() != store.getParent() ||
      load.getOperand(0) != store.getOperand(1) || load.getType() != store.getOperand(0)->getType())
    return false;
  const auto is_between = [&](const User* user) {
    const auto& one = cast<Instruction>(*user);
    return one.getParent() == store.getParent() && load.comesBefore(&one) && !store.comesBefore(&one);
  };
  return std::all_of(load.getIterator(), store.getIterator(), [&](const Instruction& one) {
    return (&one == &load || (!one.mayReadOrWriteMemory() && !one.mayHaveSideEffects())) &&
           all_of(one.users(), is_between);
  });
}

using Selects = function_ref<bool(const Instruction&)>;

std::vector<RawAccess> raw_accesses_in(Function& function, Selects selects) {
  std::vector<RawAccess> accesses;
  for (Instruction& one : instructions(function)) {
    if (!one.mayReadOrWriteMemory() || !selects(one)) continue;
    for (RawAccess& access : accesses_of(one)) {
      access.base = raw_base_of(access.address);
      if (!access.base) continue;
      if (!accesses.empty() && starts_update(*accesses.back().instruction, one)) {
        access.update_start = accesses.back().instruction;
        accesses.pop_back();
      }
      accesses.push_back(access);
    }
  }
  return accesses;
}

// Returns the blocks of the copies.
DenseSet<const BasicBlock*> copy_tight_loops(Function& function, const std::vector<RawAccess>& accesses,
                                             Guards& guards) {
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  SetVector<Loop*> tight;
  for (const RawAccess& access : accesses) tight.insert(loops.getLoopFor(access.instruction->getParent()));
  tight.remove_if([&](Loop* loop) {
    return !loop || holds(*loop, [](auto& one) { return isa<CallBase>(one) && !isa<IntrinsicInst>(one); }) ||
           !prepare_to_copy(*loop, dominators, loops);
  });
  DenseSet<const BasicBlock*> unchecked;
  for (const Loop* loop : tight) {
    const LoopCopy copy(*loop);
    guards.enter_if_unchecked(*loop->getLoopPreheader(), *copy.of(loop->getHeader()));
    unchecked.insert_range(copy.blocks());
  }
  return unchecked;
}

// Accesses from one base share the look-up that they would have in one block.
void guard_all(Function& function, const std::vector<RawAccess>& accesses, Guards& guards) {
  struct Lookup {
    const RawAccess* first_user;
    Instruction* place;
    Guards::Span limits{};
  };
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  std::vector<Lookup> lookups;
  std::vector<size_t> lookup_for;
  std::map<std::tuple<Value*, bool, BasicBlock*>, size_t> numbers;
  for (const RawAccess& access : accesses) {
    Instruction& place = place_for_limits(access, loops);
    const auto [entry, is_new] =
        numbers.try_emplace({access.base, access.writes, place.getParent()}, lookups.size());
    if (is_new) lookups.push_back({&access, &place});
    if (Instruction*& known = lookups[entry->second].place; place.comesBefore(known)) known = &place;
    lookup_for.push_back(entry->second);
  }

  for (Lookup& lookup : lookups) lookup.limits = guards.find_limits(*lookup.first_user, *lookup.place);
  for (const auto [access, number] : zip(accesses, lookup_for)) guards.guard(access, lookups[number].limits);
}

}  // namespace

void check_raw_pointers(Module& module) {
  SetVector<Function*> entries;
  for (Function& function : module) {
    const StringRef name = function.getName();
    if (function.getSubprogram() &&
        (name.starts_with("_ZN5belay8run_bodyI") || name.starts_with("_ZN5belay8run_copyI")))
      entries.insert(&function);
  }
  if (entries.empty()) return;
  // Belay's headers check their own accesses. The entries come from one, which tells where they all are.
  const std::string entry_file = path_of(*entries[0]->getSubprogram()->getFile());
  const StringRef headers = StringRef(entry_file).take_front(entry_file.rfind("/belay/") + 1);
  DenseMap<const DIFile*, bool> is_users;
  const auto is_in_users_line = [&](const Instruction& one) {
    const DILocation* const place = one.getDebugLoc();
    if (!place || place->getLine() == 0) return false;
    const auto [known, is_new] = is_users.try_emplace(place->getFile());
    if (is_new) known->second = !path_of(*place->getFile()).starts_with(headers);
    return known->second;
  };

  for (Function* function : with_callees(entries)) {
    const std::vector<RawAccess> accesses = raw_accesses_in(*function, is_in_users_line);
    if (accesses.empty()) continue;
    Guards guards(*function);
    const auto unchecked = copy_tight_loops(*function, accesses, guards);
    // A base that came out of a loop now comes out of either copy, so they are found afresh.
    const auto is_checked = [&](const Instruction& one) {
      return is_in_users_line(one) && !unchecked.contains(one.getParent());
    };
    guard_all(*function, raw_accesses_in(*function, is_checked), guards);
  }
}

}  // namespace belay::passes
