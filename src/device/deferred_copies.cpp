#include "device/deferred_copies.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "device/core.h"
#include "device/global_memory.h"

namespace belay {
namespace {

constexpr unsigned kMaxOperands = 16;

bool is_aligned(const std::byte* address) { return reinterpret_cast<uintptr_t>(address) % kBlockBytes == 0; }

// Such an output, made from an input as large, will have left the cache before anything reads it.
bool is_in_huge_allocation(const std::byte* address) {
  const auto allocation = find_allocation(address);
  return allocation && outgrows_cache(2 * allocation->extent.size());
}

}  // namespace

template <class Predicate>
void DeferredCopies::carry_out_if(const Predicate& predicate) {
  for (size_t i = count_; i-- > 0;) {
    if (predicate(copies_[i])) [[unlikely]]
      carry_out(copies_[i]);
  }
}

__attribute__((noinline)) void DeferredCopies::carry_out(Copy& copy) {
  std::memcpy(copy.local.begin, copy.source, copy.local.size());
  memories_.note_write(copy.local);
  drop(copy);
}

std::pair<Extent, std::byte*> DeferredCopies::whereabouts(const std::byte* address, Extent memory) const {
  for (const Copy& copy : std::span(copies_.data(), count_)) {
    if (copy.local.end <= address) {
      memory.begin = std::max(memory.begin, copy.local.end);
    } else if (address < copy.local.begin) {
      memory.end = std::min(memory.end, copy.local.begin);
    } else {
      return {copy.local, copy.source};
    }
  }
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

bool DeferredCopies::defer_copy(Extent local, std::byte* source, const Buffer* buffer) {
  if (!is_aligned(source)) return false;
  if (has_result() && (result_.overlaps(local) || loop_.reads(local))) carry_out_result();
  Copy* copy = find(local);
  if (copy == nullptr || copy->local != local) {
    if (copy != nullptr) make_way_in_local(local);
    if (count_ == copies_.size()) return false;
    copy = &copies_[count_++];
  }
  *copy = {local, source, buffer};
  fetch_.start(source, local.size());
  return true;
}

bool DeferredCopies::merge_copy(const Region& destination, const Buffer* buffer) {
  const Extent local = result_, global{destination.data, destination.data + local.size()};
  if (!is_aligned(global.begin) || loop_.reads(global) || count_ == copies_.size()) return false;
  carry_out_if([&](const Copy& copy) { return global.overlaps(copy.global()); });
  copies_[count_++] = {local, global.begin, buffer};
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
void DeferredCopies::make_way_in_local(Extent written) {
  for (Copy* copy = find(written); copy != nullptr; copy = find(written)) {
    if (copy->local == written) return drop(*copy);
    if (written.contains(copy->local)) {
      drop(*copy);
    } else if (written.begin <= copy->local.begin) {
      copy->source = copy->source_of(written.end);
      copy->local.begin = written.end;
    } else {
      carry_out(*copy);
    }
  }
}

// A freed tile's contents are nobody's: reductions free theirs, and then write a little.
void DeferredCopies::make_way_in_global(Extent written, bool may_signal) {
  carry_out_if(
      [&](const Copy& copy) { return (may_signal && !copy.was_freed()) || written.overlaps(copy.global()); });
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
  if (instruction.operand_count > kMaxOperands) return carry_out_all();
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
    if (!operand.is_written()) continue;
    const Extent extent = operand.extent();
    if (operand.region.space == Space::Global) {
      make_way_in_global(extent, operand.access == Access::Atomic || may_signal(operand.footprint.length));
    } else if (operand.access == Access::Write && operand.footprint.is_dense()) {
      make_way_in_local(extent);
    } else {
      carry_out_within(extent);
    }
  }
  for (unsigned i = 0; i < instruction.operand_count; ++i)
    instruction.operands[i].region.data = redirections[i];
}

}  // namespace belay
