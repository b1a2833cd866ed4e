#include "passes/accesses.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

namespace belay::passes {
namespace {

using namespace llvm;

// Lists, for each of an instruction's checked pointers: its operand number, Access, bytes, array bytes and
// base place.
constexpr StringLiteral kMark = "belay.checked";
constexpr unsigned kMarkFields = 5;

bool is_computed_from(const Value* value, const Value* address, int depth = 4) {
  if (const auto* load = dyn_cast<LoadInst>(value)) return load->getPointerOperand() == address;
  const auto* one = dyn_cast<Instruction>(value);
  return one && depth > 0 && any_of(one->operands(), [&](const Value* part) {
           return is_computed_from(part, address, depth - 1);
         });
}

// What an access gives that was not made. An exchange claims success, which ends the loop that retries it.
Constant* poison_of(Type* type) {
  if (type->isPtrOrPtrVectorTy()) return Constant::getNullValue(type);
  auto* pair = dyn_cast<StructType>(type);
  if (!pair) return type->isArrayTy() ? Constant::getNullValue(type) : Constant::getAllOnesValue(type);
  SmallVector<Constant*> parts(map_range(pair->elements(), poison_of));
  return ConstantStruct::get(pair, parts);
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

uint64_t place_in_closure(const Value& base) {
  const auto* load = dyn_cast<LoadInst>(&base);
  if (!load) return simt::Site::kNotInClosure;
  APInt offset(64, 0);
  const Value* object =
      load->getPointerOperand()->stripAndAccumulateConstantOffsets(load->getDataLayout(), offset, true);
  return object == load->getFunction()->getArg(kClosure) ? offset.getZExtValue() : simt::Site::kNotInClosure;
}

// Looks for a load that the last access, a store, completes to an update. The store's log then serves both.
void link_to_load(std::vector<MarkedAccess>& accesses) {
  const MarkedAccess& store = accesses.back();
  for (MarkedAccess& earlier : drop_begin(reverse(accesses))) {
    if (earlier.instruction->getParent() != store.instruction->getParent()) return;
    if (earlier.pointer() != store.pointer()) continue;
    if (isa<LoadInst>(earlier.instruction) && !earlier.instruction->isAtomic() &&
        !store.instruction->isAtomic() && earlier.site.bytes == store.site.bytes)
      earlier.site.store_ahead = &store - &earlier;
    return;
  }
}

}  // namespace

SmallVector<Touched, 2> touched_by(const Instruction& one) {
  if (const auto* block = dyn_cast<MemIntrinsic>(&one)) {
    const Touched destination{0, Access::Write, block->getLength()};
    if (!isa<MemTransferInst>(one)) return {destination};
    return {{1, Access::Read, destination.bytes}, destination};
  }
  if (!isa<LoadInst, StoreInst, AtomicCmpXchgInst, AtomicRMWInst>(one)) return {};
  const bool is_store = isa<StoreInst>(one);
  const Value* const data = isa<LoadInst>(one) ? &one : one.getOperand(!is_store);
  const TypeSize bytes = one.getDataLayout().getTypeStoreSize(data->getType());
  if (bytes.isScalable()) return {};
  const Access access = is_part_of_atomic_update(one)               ? Access::Atomic
                        : !is_store                                 ? Access::Read
                        : is_computed_from(data, one.getOperand(1)) ? Access::Update
                                                                    : Access::Write;
  return {{is_store, access, IRBuilder<>(one.getContext()).getInt64(bytes)}};
}

void give_poison_unless_made(Instruction& access, BasicBlock& refusing, BasicBlock& after) {
  if (access.use_empty()) return;
  PHINode* const result = PHINode::Create(access.getType(), 2, "", after.begin());
  access.replaceAllUsesWith(result);
  result->addIncoming(&access, access.getParent());
  result->addIncoming(poison_of(access.getType()), &refusing);
}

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
    for (const auto [operand, access, length] : touched_by(one)) {
      const auto* bytes = dyn_cast<ConstantInt>(length);
      const Value* base = base_of(one.getOperand(operand));
      if (!bytes || bytes->isZero() || is_private(base)) continue;
      for (const uint64_t field : {uint64_t{operand}, static_cast<uint64_t>(access), bytes->getZExtValue(),
                                   array_bytes_at(*base), place_in_closure(*base)})
        fields.push_back(ConstantAsMetadata::get(builder.getInt64(field)));
    }
    if (!fields.empty()) one.setMetadata(kMark, MDNode::get(one.getContext(), fields));
  }
}

StepAnalysis::StepAnalysis(Function& step)
    : dominators(step), threads(loops.empty() ? nullptr : *loops.begin()) {
  for (Instruction& one : instructions(step)) {
    const MDNode* const fields = one.getMetadata(kMark);
    if (!fields || !threads || !threads->contains(&one)) continue;
    const auto kind = loops.getLoopDepth(one.getParent()) > 1 ? simt::SiteKind::InLoop : simt::SiteKind::Once;
    for (unsigned first = 0; first < fields->getNumOperands(); first += kMarkFields) {
      const auto field = [&](unsigned index) {
        return mdconst::extract<ConstantInt>(fields->getOperand(first + index))->getZExtValue();
      };
      accesses.push_back({&one,
                          static_cast<unsigned>(field(0)),
                          {field(1), field(2), field(3), field(4), static_cast<uint64_t>(kind)}});
    }
    if (isa<StoreInst>(one)) link_to_load(accesses);
  }
}

Value* raw_base_of(Value* address) {
  while (address->getType()->isVectorTy()) {
    auto* const lanes = dyn_cast<GetElementPtrInst>(address);
    if (!lanes) return nullptr;
    address = lanes->getPointerOperand();
  }
  SmallVector<const Value*> bases;
  getUnderlyingObjects(address, bases, nullptr, 0);
  const bool is_variable = all_of(bases, [](const Value* base) {
    const auto* argument = dyn_cast<Argument>(base);
    return isa<AllocaInst, GlobalValue, IntrinsicInst>(base) ||
           (argument && (argument->getDereferenceableBytes() > 0 || argument->hasPointeeInMemoryValueAttr()));
  });
  return is_variable ? nullptr : base_of(address);
}

}  // namespace belay::passes
