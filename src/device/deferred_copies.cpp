#include "device/deferred_copies.h"

#include <algorithm>
#include <cstring>

namespace belay {
namespace {

constexpr size_t kMaxCopies = 16;
constexpr unsigned kMaxOperands = 16;

bool is_aligned(const std::byte* address) { return reinterpret_cast<uintptr_t>(address) % kBlockBytes == 0; }

}  // namespace

template <class Predicate>
void DeferredCopies::carry_out_if(const Predicate& predicate) {
  std::erase_if(copies_, [&](const Copy& copy) {
    if (!predicate(copy)) return false;
    std::memcpy(copy.local.begin, copy.source, copy.local.size());
    memories_.note_write(copy.local);
    return true;
  });
}

void DeferredCopies::carry_out_all() {
  carry_out_if([](const Copy&) { return true; });
}

bool DeferredCopies::Result::reads(Extent extent) const {
  return std::ranges::any_of(arrays, [&](Extent array) { return array.overlaps(extent); });
}

void DeferredCopies::Result::write_to(std::byte* destination) const {
  const auto source = [&](int i) { return arrays[i].begin ? Source(arrays[i].begin) : scalar(&scalars[i]); };
  loop(count, destination, source(0), source(1), source(2));
}

void DeferredCopies::defer_loop(const Loop& loop, size_t count, Extent destination,
                                const Source (&sources)[3]) {
  Result& result = result_.emplace(loop, count, destination);
  for (unsigned i = 0; i < 3; ++i) {
    const unsigned bits = loop.source_bits(i);
    if (bits == 0) break;
    auto* data = static_cast<std::byte*>(const_cast<void*>(sources[i].data));
    if (sources[i].is_scalar) {
      std::memcpy(&result.scalars[i], data, sizeof(uint64_t));
    } else {
      result.arrays[i] = {data, data + (count * bits + 7) / 8};
    }
  }
}

void DeferredCopies::carry_out_result() {
  result_->write_to(result_->local.begin);
  memories_.note_write(result_->local);
  result_.reset();
}

bool DeferredCopies::defer_copy(const Operand& destination, const Operand& source) {
  if (destination.region.space == Space::Global || !is_aligned(source.region.data)) return false;
  const Extent local = destination.extent();
  if (result_ && (result_->local.overlaps(local) || result_->reads(local))) carry_out_result();
  overwrite(local);
  if (copies_.size() == kMaxCopies) return false;
  copies_.push_back({local, source.region.data, destination.region.buffer});
  return true;
}

bool DeferredCopies::merge_copy(const Operand& destination, const Operand& source) {
  const Extent local = source.extent(), global = destination.extent();
  const bool suits = result_ && result_->local.begin == local.begin && result_->local.end == local.end &&
                     destination.region.space == Space::Global && is_aligned(global.begin) &&
                     !result_->reads(global) && copies_.size() < kMaxCopies;
  if (!suits) return false;
  carry_out_if([&](const Copy& copy) { return global.overlaps(copy.global()); });
  result_->write_to(global.begin);
  result_.reset();
  copies_.push_back({local, global.begin, source.region.buffer});
  return true;
}

// Forgets the parts of copies that are about to be overwritten whole.
void DeferredCopies::overwrite(Extent extent) {
  std::erase_if(copies_, [&](const Copy& copy) { return extent.contains(copy.local); });
  for (Copy& copy : copies_) {
    if (extent.begin <= copy.local.begin && copy.local.begin < extent.end) {
      copy.source += extent.end - copy.local.begin;
      copy.local.begin = extent.end;
    }
  }
  carry_out_if([&](const Copy& copy) { return extent.overlaps(copy.local); });
}

// Where the operand can be read in global memory, or null.
std::byte* DeferredCopies::redirection(const Instruction& instruction, const Operand& operand,
                                       Extent extent) const {
  // A loop may load masked lanes too, which need not exist in the source.
  if (operand.footprint.is_masked()) return nullptr;
  const auto copy = std::ranges::find_if(copies_, [&](const Copy& c) { return c.local.contains(extent); });
  if (copy == copies_.end()) return nullptr;
  // An instruction that feeds on its own output must run in place. Lane-for-lane overwriting does not.
  for (const Operand& other : instruction) {
    if (!other.is_written()) continue;
    const Extent written = other.extent();
    const bool lane_for_lane = written.begin == extent.begin && written.end == extent.end &&
                               other.footprint.is_dense() && operand.footprint.is_dense();
    if (written.overlaps(copy->global()) || (written.overlaps(extent) && !lane_for_lane)) return nullptr;
  }
  return copy->source + (operand.region.data - copy->local.begin);
}

void DeferredCopies::resolve(const Instruction& instruction) {
  if (instruction.operand_count > kMaxOperands) return carry_out_all();
  std::byte* redirections[kMaxOperands] = {};
  // Reads come first: they may need a copy that a write then makes pointless.
  for (unsigned i = 0; i < instruction.operand_count; ++i) {
    const Operand& operand = instruction.operands[i];
    if (operand.region.space == Space::Global || !operand.is_read()) continue;
    const Extent extent = operand.extent();
    if (!operand.is_written()) redirections[i] = redirection(instruction, operand, extent);
    if (!redirections[i]) carry_out_if([&](const Copy& copy) { return extent.overlaps(copy.local); });
  }
  for (const Operand& operand : instruction) {
    if (!operand.is_written()) continue;
    const Extent extent = operand.extent();
    if (operand.region.space == Space::Global) {
      const bool may_signal = operand.access == Access::Atomic || operand.footprint.length < kSmallBytes;
      // A freed tile's contents are nobody's: reductions free theirs, and then write a little.
      carry_out_if([&](const Copy& copy) {
        return (may_signal && !copy.was_freed()) || extent.overlaps(copy.global());
      });
    } else if (operand.access == Access::Write && operand.footprint.is_dense()) {
      overwrite(extent);
    } else {
      carry_out_if([&](const Copy& copy) { return extent.overlaps(copy.local); });
    }
  }
  for (unsigned i = 0; i < instruction.operand_count; ++i) {
    if (redirections[i]) instruction.operands[i].region.data = redirections[i];
  }
}

}  // namespace belay
