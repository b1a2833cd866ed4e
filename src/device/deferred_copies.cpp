#include "device/deferred_copies.h"

#include <algorithm>
#include <cstring>

namespace belay {
namespace {

// Below this a copy costs less than keeping track of it, and a write may be a signal to another core.
constexpr uint64_t kSmallBytes = 2048;
constexpr size_t kMaxCopies = 16;
constexpr unsigned kMaxOperands = 16;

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

bool DeferredCopies::defer(const Operand& destination, const Operand& source) {
  const bool suits =
      enabled_ && source.region.space == Space::Global && destination.region.space != Space::Global &&
      destination.footprint.length >= kSmallBytes && destination.footprint.is_dense() &&
      source.footprint.is_dense() && reinterpret_cast<uintptr_t>(source.region.data) % kBlockBytes == 0;
  if (!suits) return false;
  overwrite(destination.extent());
  if (copies_.size() == kMaxCopies) return false;
  copies_.push_back({destination.extent(), source.region.data});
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
      carry_out_if([&](const Copy& copy) { return may_signal || extent.overlaps(copy.global()); });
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
