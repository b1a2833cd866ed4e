#include "passes/accesses.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

namespace belay::passes {
namespace {

using namespace llvm;

// Lists, for each of an instruction's checked pointers: its operand number, Access, bytes and array bytes.
constexpr StringLiteral kMark = "belay.checked";
constexpr unsigned kMarkFields = 4;

struct Touched {
  unsigned operand;
  Access access;
  uint64_t bytes;
};

bool is_computed_from(const Value* value, const Value* address, int depth = 4) {
  if (const auto* load = dyn_cast<LoadInst>(value)) return load->getPointerOperand() == address;
  const auto* one = dyn_cast<Instruction>(value);
  return one && depth > 0 && any_of(one->operands(), [&](const Value* part) {
           return is_computed_from(part, address, depth - 1);
         });
}

SmallVector<Touched, 2> touched_by(const Instruction& one) {
  const auto size_of = [&](const Value* value) {
    return one.getDataLayout().getTypeStoreSize(value->getType());
  };
  if (isa<LoadInst>(one)) return {{0, one.isAtomic() ? Access::Atomic : Access::Read, size_of(&one)}};
  if (isa<StoreInst>(one)) {
    const Access plain =
        is_computed_from(one.getOperand(0), one.getOperand(1)) ? Access::Update : Access::Write;
    return {{1, one.isAtomic() ? Access::Atomic : plain, size_of(one.getOperand(0))}};
  }
  if (isa<AtomicCmpXchgInst, AtomicRMWInst>(one)) return {{0, Access::Atomic, size_of(one.getOperand(1))}};
  const auto* block = dyn_cast<MemIntrinsic>(&one);
  const auto* length = block ? dyn_cast<ConstantInt>(block->getLength()) : nullptr;
  if (!length || length->isZero()) return {};
  const Touched destination{0, Access::Write, length->getZExtValue()};
  if (!isa<MemTransferInst>(one)) return {destination};
  return {{1, Access::Read, destination.bytes}, destination};
}

// The thread's own variables, its arguments, the program's constants and the library's own memory.
bool is_private(const Value* base) {
  if (const auto* load = dyn_cast<LoadInst>(base)) {
    const auto* address = dyn_cast<IntrinsicInst>(load->getPointerOperand());
    return address && address->getOperand(0)->getName() == "_ZN5belay4simt8exchangeE";
  }
  return isa<AllocaInst, Argument, GlobalValue>(base);
}

uint64_t array_bytes_at(const Value& base) {
  if (calls(base, kDynamicArray)) return simt::Site::kDynamicArray;
  return calls(base, kStaticArray) ? cast<ConstantInt>(cast<CallInst>(base).getOperand(2))->getZExtValue()
                                   : 0;
}

}  // namespace

Value* base_of(Value* address) {
  SmallVector<const Value*> bases;
  getUnderlyingObjects(address, bases, nullptr, 0);
  return bases.size() == 1 ? const_cast<Value*>(bases[0]) : getUnderlyingObject(address, 0);
}

void mark_accesses(Thread& thread) {
  IRBuilder<> builder(thread.function->getContext());
  for (Instruction& one : instructions(*thread.function)) {
    if (one.getParent() == thread.set_up) continue;
    SmallVector<Metadata*> fields;
    for (const auto [operand, access, bytes] : touched_by(one)) {
      const Value* base = base_of(one.getOperand(operand));
      if (is_private(base)) continue;
      for (const uint64_t field :
           {uint64_t{operand}, static_cast<uint64_t>(access), bytes, array_bytes_at(*base)})
        fields.push_back(ConstantAsMetadata::get(builder.getInt64(field)));
    }
    if (!fields.empty()) one.setMetadata(kMark, MDNode::get(one.getContext(), fields));
  }
}

std::vector<MarkedAccess> marks_of(const Instruction& instruction) {
  std::vector<MarkedAccess> marks;
  const MDNode* const fields = instruction.getMetadata(kMark);
  for (unsigned first = 0; fields && first < fields->getNumOperands(); first += kMarkFields) {
    const auto field = [&](unsigned index) {
      return mdconst::extract<ConstantInt>(fields->getOperand(first + index))->getZExtValue();
    };
    marks.push_back({static_cast<unsigned>(field(0)), {field(1), field(2), field(3)}});
  }
  return marks;
}

}  // namespace belay::passes
