// Finds a step's regular accesses, as device/thread_outline.h describes them.

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include "passes/accesses.h"
#include "passes/affine.h"

namespace belay::passes {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;

// `low < high` or `low <= high`.
struct Inequality {
  CmpInst::Predicate predicate;
  Value *low, *high;
  unsigned loop;  // As in simt::Condition.
};

// Says as inequalities when a thread gets to a block, as far as they can.
class PathConditions {
 public:
  PathConditions(const StepAnalysis& step, AffineValues& values, const BasicBlock& block)
      : step_(step), values_(values), block_(block) {}

  std::optional<std::vector<Inequality>> find(const PostDominatorTree& post_dominators) {
    for (const BasicBlock* block = &block_; block != step_.threads->getHeader();) {
      const BasicBlock* const above = step_.dominators.getNode(block)->getIDom()->getBlock();
      const Loop* const loop = step_.loops.isLoopHeader(block) ? step_.loops.getLoopFor(block) : nullptr;
      if (loop && loop->contains(&block_) && !add_rounds(*loop)) return std::nullopt;
      const BasicBlock* const before = loop ? loop->getLoopPredecessor() : block->getSinglePredecessor();
      is_whole_ &= post_dominators.dominates(block, above) || (before && add_edge(*before, *block, 0));
      block = above;
    }
    return std::move(found_);
  }

  // Whether no other condition leads there.
  bool is_whole() const { return is_whole_; }

 private:
  bool add_rounds(const Loop& loop) {
    const BasicBlock* const latch = loop.getLoopLatch();
    const unsigned depth = loop.getLoopDepth() - 1;
    return latch && latch == loop.getExitingBlock() && depth <= simt::kDeepestLoop &&
           add_edge(*latch, *loop.getHeader(), depth);
  }

  bool add_edge(const BasicBlock& from, const BasicBlock& to, unsigned loop) {
    const auto* const branch = dyn_cast<BranchInst>(from.getTerminator());
    return branch && branch->isConditional() &&
           add(branch->getCondition(), branch->getSuccessor(0) == &to, loop);
  }

  bool add(Value* condition, bool holds, unsigned loop) {
    Value *left, *right;
    CmpPredicate predicate;
    if (holds ? match(condition, m_LogicalAnd(m_Value(left), m_Value(right)))
              : match(condition, m_LogicalOr(m_Value(left), m_Value(right)))) {
      const bool has_left = add(left, holds, loop);
      return add(right, holds, loop) && has_left;
    }
    if (match(condition, m_ICmp(predicate, m_Value(left), m_Value(right))) &&
        add({holds ? CmpInst::Predicate(predicate) : CmpInst::getInversePredicate(predicate), left, right,
             loop}))
      return true;
    Value* const wanted = ConstantInt::getBool(condition->getContext(), holds);
    return values_.is_uniform(condition) &&
           add({holds ? CmpInst::ICMP_UGE : CmpInst::ICMP_ULE, condition, wanted, loop});
  }

  // Takes any predicate.
  bool add(Inequality comparison) {
    const auto [predicate, low, high, loop] = comparison;
    if (predicate == CmpInst::ICMP_EQ)
      return add({CmpInst::ICMP_ULE, low, high, loop}) && add({CmpInst::ICMP_ULE, high, low, loop});
    if (predicate == CmpInst::ICMP_NE)
      return match(high, m_Zero()) && add({CmpInst::ICMP_ULT, high, low, loop});
    if (ICmpInst::isGT(predicate) || ICmpInst::isGE(predicate))
      return add({CmpInst::getSwappedPredicate(predicate), high, low, loop});
    const auto* const lesser = dyn_cast<MinMaxIntrinsic>(high);
    if (lesser && lesser->getPredicate() == CmpInst::getStrictPredicate(predicate))
      return add({predicate, low, lesser->getLHS(), loop}) && add({predicate, low, lesser->getRHS(), loop});
    if (!values_.is_affine(low, &block_) || !values_.is_affine(high, &block_) ||
        !(low->getType()->isPointerTy() || low->getType()->getScalarSizeInBits() <= 64))
      return false;
    found_.push_back(comparison);
    return true;
  }

  const StepAnalysis& step_;
  AffineValues& values_;
  const BasicBlock& block_;
  std::vector<Inequality> found_;
  bool is_whole_ = true;
};

// A pointer less its constant offset.
struct Indexing {
  const Value* base;
  SmallMapVector<Value*, APInt, 4> scales{};
  APInt offset{64, 0};

  Indexing(const Value* pointer, const DataLayout& layout) : base(pointer) {
    for (const GEPOperator* element; (element = dyn_cast<GEPOperator>(base));
         base = element->getPointerOperand())
      element->collectOffset(layout, 64, scales, offset);
  }
};

std::optional<int64_t> constant_distance(const MarkedAccess& from, const MarkedAccess& to) {
  const DataLayout& layout = from.instruction->getDataLayout();
  const Indexing one(from.pointer(), layout), other(to.pointer(), layout);
  if (one.base != other.base || !equal(one.scales, other.scales)) return std::nullopt;
  return (other.offset - one.offset).getSExtValue();
}

class Outliner {
 public:
  Outliner(Function& step, const StepAnalysis& analysis, uint64_t first_site)
      : step_(step), analysis_(analysis), first_site_(first_site) {
    for (uint64_t depth = 0; depth < simt::kDeepestLoop; ++depth)
      rounds_.push_back(builder_.CreateLoad(word_, word_in_sample(depth)));
  }

  // Returns whether the access is regular.
  bool add(size_t index, simt::Site& site) {
    const MarkedAccess& access = analysis_.accesses[index];
    if (add_as_copy(access)) return true;
    const BasicBlock* const block = access.instruction->getParent();
    Value* const base = base_of(access.pointer());
    if (!values_.is_affine(access.pointer(), block) || !values_.is_uniform(base) || !enter(*block))
      return false;
    site.is_gated = is_gated_ && site.is_logged();
    outline_.spans_rows &= across_rows_.is_uniform(base);
    outline_.sites.push_back({first_site_ + index, term_for(as_word(base, block)),
                              term_for(as_word(access.pointer(), block)), 1, 0});
    ++outline_.blocks.back().site_count;
    return true;
  }

  StepOutline finish() {
    for (const auto [number, term] : enumerate(terms_))
      builder_.CreateStore(builder_.CreateFreeze(term), word_in_sample(simt::kDeepestLoop + number));
    outline_.term_count = terms_.size();
    return std::move(outline_);
  }

 private:
  // Makes the block the outline's last, if it can say which threads may get there.
  bool enter(const BasicBlock& block) {
    if (last_block_ == &block) return true;
    PathConditions path(analysis_, values_, block);
    const auto conditions = path.find(post_dominators_);
    const uint64_t depth = analysis_.loops.getLoopDepth(&block) - 1;
    if (!conditions || (depth > 0 && !path.is_whole())) return false;
    last_block_ = &block;
    is_gated_ = !path.is_whole();
    outline_.depth = std::max(outline_.depth, depth);
    outline_.blocks.push_back(
        {depth, outline_.conditions.size(), conditions->size(), outline_.sites.size(), 0});
    for (const Inequality& one : *conditions)
      outline_.conditions.push_back({term_for(margin_of(one, &block)), one.loop});
    return true;
  }

  // Whether it continues the latest site that comes from the same place in the source.
  bool add_as_copy(const MarkedAccess& access) {
    for (simt::RegularSite& site : reverse(outline_.sites)) {
      const MarkedAccess& first = analysis_.accesses[site.site - first_site_];
      if (first.instruction->getParent() != access.instruction->getParent()) break;
      if (first.instruction->getDebugLoc() != access.instruction->getDebugLoc() ||
          first.site.access != access.site.access || first.site.bytes != access.site.bytes ||
          first.site.is_logged() != access.site.is_logged())
        continue;
      const auto distance = constant_distance(first, access);
      if (!distance) continue;
      if (site.copies == 1) site.copy_stride = *distance;
      if (*distance != site.copy_stride * static_cast<int64_t>(site.copies)) break;
      ++site.copies;
      return true;
    }
    return false;
  }

  Value* word_in_sample(uint64_t index) {
    return builder_.CreateConstGEP1_64(word_, step_.getArg(kContext), index);
  }

  Value* as_word(Value* value, const BasicBlock* user, bool is_signed = false) {
    outline_.spans_rows &= across_rows_.is_affine(value, user);
    Value*& word = words_[{value, is_signed}];
    if (word) return word;
    Value* const computed = values_.evaluate(value, builder_, rounds_);
    return word = value->getType()->isPointerTy() ? builder_.CreatePtrToInt(computed, word_)
                                                  : builder_.CreateIntCast(computed, word_, is_signed);
  }

  // How far the inequality is from failing. The sign is right even if the difference does not fit.
  Value* margin_of(const Inequality& one, const BasicBlock* user) {
    const bool is_signed = CmpInst::isSigned(one.predicate);
    Value *const low = as_word(one.low, user, is_signed), *const high = as_word(one.high, user, is_signed);
    Value*& margin = margins_[{one.predicate, low, high}];
    if (margin) return margin;
    Value* const difference = builder_.CreateSub(
        builder_.CreateSub(high, low), builder_.getInt64(CmpInst::isStrictPredicate(one.predicate)));
    Value* const sign =
        builder_.CreateSExt(builder_.CreateNot(builder_.CreateICmp(one.predicate, low, high)), word_);
    Value* const size = builder_.CreateBinaryIntrinsic(Intrinsic::umin, builder_.CreateXor(difference, sign),
                                                       builder_.getInt64(uint64_t{1} << 61));
    return margin = builder_.CreateXor(size, sign);
  }

  uint64_t term_for(Value* word) {
    terms_.insert(word);
    return find(terms_, word) - terms_.begin();
  }

  Function& step_;
  const StepAnalysis& analysis_;
  const uint64_t first_site_;
  const PostDominatorTree post_dominators_{step_};
  AffineValues values_{*analysis_.threads, analysis_.loops};
  AffineValues across_rows_{*analysis_.threads, analysis_.loops, AffineValues::kAcrossRows};
  IRBuilder<> builder_{step_.getEntryBlock().getTerminator()};
  Type* const word_ = builder_.getInt64Ty();
  SmallVector<Value*> rounds_;
  DenseMap<std::pair<Value*, int>, Value*> words_;
  DenseMap<std::tuple<int, Value*, Value*>, Value*> margins_;
  SetVector<Value*> terms_;
  const BasicBlock* last_block_ = nullptr;
  bool is_gated_ = false;  // That block is.
  StepOutline outline_;
};

}  // namespace

StepOutline make_probe(Function& step, std::span<simt::Site> sites, uint64_t first_site) {
  const StepAnalysis analysis(step);
  Outliner outliner(step, analysis, first_site);
  for (size_t index = 0; index < sites.size(); ++index)
    sites[index].is_regular = outliner.add(index, sites[index]);
  StepOutline outline = outliner.finish();
  BasicBlock& entry = step.getEntryBlock();
  entry.getSingleSuccessor()->removePredecessor(&entry, true);
  ReplaceInstWithInst(entry.getTerminator(), ReturnInst::Create(step.getContext()));
  removeUnreachableBlocks(step);
  return outline;
}

}  // namespace belay::passes
