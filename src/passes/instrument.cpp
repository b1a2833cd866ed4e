#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <deque>

#include "passes/own_loops.h"

namespace belay::passes {
namespace {

using namespace llvm;

// Returns the end of what the step does when it is given no threads.
Instruction& add_way_for_no_threads(Function& step) {
  Instruction& start = *step.getEntryBlock().getTerminator();
  Value* const has_none = IRBuilder<>(&start).CreateICmpEQ(step.getArg(kFirstX), step.getArg(kEndX));
  Instruction* const end = ReturnInst::Create(step.getContext());
  ReplaceInstWithInst(add_rare_branch(has_none, start), end);
  return *end;
}

}  // namespace

void instrument(Function& step, std::span<const simt::Site> sites, uint64_t first_site, Checked which) {
  const StepAnalysis analysis(step);
  BasicBlock &header = *analysis.threads->getHeader(), &latch = *analysis.threads->getLoopLatch();
  Value* const rank =
      IRBuilder<>(&*header.getFirstInsertionPt()).CreateNUWAdd(step.getArg(kRow), &header.front());
  const SiteCheck::Step shared{cast<Instruction>(rank),
                               latch.getTerminator()->getSuccessor(0)->getTerminator()};
  Instruction* const introduction = which == Checked::All ? &add_way_for_no_threads(step) : nullptr;

  std::deque<SiteCheck> checks;
  std::vector<std::tuple<SiteCheck*, Use*, bool>> made_once;
  std::vector<LoopAccess> in_loops;
  for (const auto [index, access] : enumerate(analysis.accesses)) {
    SiteCheck& check = checks.emplace_back(shared, sites[index], first_site + index);
    Instruction& made = *access.instruction;
    if (which == Checked::Irregular && sites[index].is_regular) {
      if (sites[index].is_gated) check.log_gate(made);
      continue;
    }
    if (introduction) check.tell_place(made, *introduction);
    if (static_cast<simt::SiteKind>(access.site.kind) == simt::SiteKind::InLoop) {
      in_loops.push_back({&check, &made.getOperandUse(access.operand)});
    } else {
      // The check of a copy's other pointer may turn the thread away.
      const bool is_certain =
          analysis.dominators.dominates(made.getParent(), &latch) && !isa<MemTransferInst>(made);
      made_once.emplace_back(&check, &made.getOperandUse(access.operand), is_certain);
    }
  }
  for (const auto& [check, pointer, is_certain] : made_once) check->check_once(*pointer, is_certain);
  check_own_loops(step, std::move(in_loops));
}

}  // namespace belay::passes
