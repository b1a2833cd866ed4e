#include "device/deferred_copies.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "device/core.h"
#include "device/global_memory.h"

namespace belay {
namespace {

constexpr unsigned kMaxOperands = 16;

// Such an output, made from an input as large, will have left the cache before anything reads it.
bool is_in_huge_allocation(const std::byte* address) {
  const auto allocation = find_allocation(address);
  return allocation && outgrows_cache(2 * allocation->extent.size());
}

}  // namespace

template <class Predicate>
void DeferredCopies::carry_out_if(const Predicate& predicate) {
  for_each_copy([&](Copy& copy) {
    if (predicate(copy)) [[unlikely]]
      carry_out(copy);
  });
}

__attribute__((noinline)) void DeferredCopies::carry_out(Copy& copy) {
  std::memcpy(copy.local.begin, copy.global.begin, copy.local.size());
  memories_.note_write(copy.local);
  drop(copy);
}

inline void DeferredCopies::add(Extent local, std::byte* source, const Buffer* buffer) {
  const int index = std::countr_one(used_);
  copies_[index] = {local, {source, source + local.size()}, buffer, static_cast<Slots>(1U << index)};
  used_ |= copies_[index].slot;
  last_slot_at(local) = index;
}

std::pair<Extent, std::byte*> DeferredCopies::whereabouts(const std::byte* address, Extent memory) {
  auto* const byte = const_cast<std::byte*>(address);
  if (const Copy* copy = find({byte, byte + 1})) return {copy->local, copy->global.begin};
  for_each_copy([&](const Copy& copy) {
    if (copy.local.end <= address) {
      memory.begin = std::max(memory.begin, copy.local.end);
    } else {
      memory.end = std::min(memory.end, copy.local.begin);
    }
  });
  return {memory, memory.begin};
}

void DeferredCopies::carry_out_all() {
  // Register code may be reading their sources.
  current_core()->settle();
  carry_out_if([](const Copy&) { return true; });
}

void DeferredCopies::carry_out_within(Extent local) {
  carry_out_if([&](const Copy& copy) { return local.overlaps(copy.local); });
}

void DeferredCopies::carry_out_result() {
  const Extent result = std::exchange(result_, {});
  fetch_.stop();
  memories_.note_write(result);
  loop_.write_to(result.begin);
}

bool DeferredCopies::defer_new_copy(Extent local, std::byte* source, const Buffer* buffer) {
  if (has_result() && (result_.overlaps(local) || loop_.reads(local))) carry_out_result();
  make_way_in_local(local);
  if (is_full()) return false;
  add(local, source, buffer);
  return true;
}

bool DeferredCopies::merge_copy(const Region& destination, const Buffer* buffer) {
  const Extent local = result_, global{destination.data, destination.data + local.size()};
  if (!is_aligned(global.begin) || loop_.reads(global) || is_full() || !borrow()) return false;
  carry_out_if([&](const Copy& copy) { return global.overlaps(copy.global); });
  add(local, global.begin, buffer);
  result_ = {};
  if (last_output_ != destination.bounds.begin) [[unlikely]] {
    publish_streamed();
    last_output_ = destination.bounds.begin;
    streams_ = is_in_huge_allocation(global.begin);
  }
  has_streamed_ |= streams_;
  fetch_.stop();
  streams_ ? loop_.stream_to(global.begin) : loop_.write_to(global.begin);
  return true;
}

// Forgets the parts of copies that are about to be overwritten whole.
void DeferredCopies::make_way_among_all(Extent written) {
  for_each_copy([&](Copy& copy) {
    if (!written.overlaps(copy.local)) return;
    if (written.contains(copy.local)) {
      drop(copy);
    } else if (written.begin <= copy.local.begin) {
      copy.global.begin = copy.source_of(written.end);
      copy.local.begin = written.end;
    } else {
      carry_out(copy);
    }
  });
}

void DeferredCopies::make_way_in_global(Extent written, bool may_signal) {
  act_on_looks();
  carry_out_if([&](const Copy& copy) { return written.overlaps(copy.global); });
  if (used_ != 0 && (may_signal || !borrow())) carry_out_unfreed();
}

// A freed tile's contents are nobody's: reductions free theirs, and then write a little.
void DeferredCopies::carry_out_unfreed() {
  carry_out_if([](const Copy& copy) { return !copy.was_freed(); });
}

// If not, the write goes the long way, through start() and make_way_in_global().
bool DeferredCopies::borrow_anew() {
  if (has_looked_ && loan_->is_any_open()) return false;
  has_looked_ = false;
  return loan_->open();
}

void DeferredCopies::repay() {
  if (!loan_->is_open()) return;
  carry_out_unfreed();
  loan_->close();
}

void DeferredCopies::end_all_loans() {
  repay();
  if (loan_->is_any_open()) loan_->call_in_others();
}

// The scalar pipe reads just after its flush, so what it saw may be of a loan opened in between.
void DeferredCopies::act_on_looks() {
  if (std::exchange(has_looked_, false) && loan_->is_any_open()) end_all_loans();
}

// Whether the operand, which reads `extent`, can read it in the copy's source instead.
bool DeferredCopies::can_redirect(const Instruction& instruction, const Operand& operand, Extent extent,
                                  const Copy& copy) {
  // A loop may load masked lanes too, which need not exist in the source.
  if (operand.is_written() || operand.footprint.is_masked() || !copy.local.contains(extent)) return false;
  return std::ranges::all_of(instruction, [&](const Operand& other) {
    return !other.is_written() ||
           copy.survives(other.extent(), extent, other.footprint.is_dense() && operand.footprint.is_dense());
  });
}

void DeferredCopies::resolve(const Instruction& instruction) {
  if (instruction.operand_count > kMaxOperands) carry_out_all();
  for (const Operand& operand : instruction) {
    if (operand.is_written() && operand.region.space == Space::Global)
      make_way_in_global(operand.extent(),
                         operand.access == Access::Atomic || may_signal(operand.footprint.length));
  }
  if (used_ == 0) return;
  std::byte* redirections[kMaxOperands];
  // Reads come first: they may need a copy that a write then makes pointless.
  for (unsigned i = 0; i < instruction.operand_count; ++i) {
    const Operand& operand = instruction.operands[i];
    redirections[i] = operand.region.data;
    if (operand.region.space == Space::Global || !operand.is_read()) continue;
    const Extent extent = operand.extent();
    const Copy* copy = find(extent);
    if (copy == nullptr) continue;
    if (can_redirect(instruction, operand, extent, *copy)) {
      redirections[i] = copy->source_of(operand.region.data);
    } else {
      carry_out_within(extent);
    }
  }
  for (const Operand& operand : instruction) {
    if (!operand.is_written() || operand.region.space == Space::Global) continue;
    const Extent extent = operand.extent();
    if (operand.access == Access::Write && operand.footprint.is_dense()) {
      make_way_in_local(extent);
    } else {
      carry_out_within(extent);
    }
  }
  for (unsigned i = 0; i < instruction.operand_count; ++i)
    instruction.operands[i].region.data = redirections[i];
}

}  // namespace belay
