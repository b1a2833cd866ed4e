#include "device/deferred_copies.h"

#include <algorithm>
#include <cstring>
#include <span>

#include "device/global_memory.h"

namespace belay {
namespace {

constexpr unsigned kMaxOperands = 16;
constexpr size_t kLineBytes = 64;

bool is_aligned(const std::byte* address) { return reinterpret_cast<uintptr_t>(address) % kBlockBytes == 0; }

// The card copies while its scalar unit goes on. The default is as much as the host can fetch meanwhile.
template <size_t kBytes = 2048>
void start_fetching(const std::byte* address) {
#pragma unroll
  for (size_t offset = 0; offset < kBytes; offset += kLineBytes) __builtin_prefetch(address + offset);
}

// Such an output will have left the cache before anything reads it.
bool is_in_huge_allocation(const std::byte* address) {
  constexpr uint64_t kHugeBytes = 16 << 20;
  const auto allocation = find_allocation(address);
  return allocation && allocation->extent.size() >= kHugeBytes;
}

bool is_same(Extent a, Extent b) { return a.begin == b.begin && a.end == b.end; }

}  // namespace

DeferredCopies::Copy* DeferredCopies::find(Extent local) {
  for (Copy& copy : std::span(copies_.data(), count_)) {
    if (copy.local.overlaps(local)) return &copy;
  }
  return nullptr;
}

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

void DeferredCopies::carry_out_all() {
  carry_out_if([](const Copy&) { return true; });
}

bool DeferredCopies::Result::reads(Extent extent) const {
  return std::ranges::any_of(arrays, [&](Extent array) { return array.overlaps(extent); });
}

Source DeferredCopies::Result::source(unsigned index) const {
  return arrays[index].begin ? Source(arrays[index].begin) : scalar(&scalars[index]);
}

void DeferredCopies::Result::write_to(std::byte* destination) const {
  loop(count, destination, source(0), source(1), source(2));
}

// In pieces, so that reading and writing memory go on side by side.
void DeferredCopies::Result::stream_to(std::byte* destination) const {
  constexpr size_t kPieceBytes = 1024, kFetchDistance = 4096;
  alignas(kLineBytes) std::byte piece[kPieceBytes];
  const size_t lane_bytes = loop.result_bits() / 8, step = kPieceBytes / lane_bytes;
  for (size_t done = 0; done < count; done += step) {
    const size_t lanes = std::min(step, count - done);
    const auto rest = [&](unsigned i) { return source(i).from(done, loop.source_bits(i)); };
    for (unsigned i = 0; i < 3; ++i) {
      if (arrays[i].begin)
        start_fetching<kPieceBytes>(static_cast<const std::byte*>(rest(i).data) + kFetchDistance);
    }
    loop(lanes, piece, rest(0), rest(1), rest(2));
    stream_bytes(destination + done * lane_bytes, piece, lanes * lane_bytes);
  }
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

__attribute__((noinline)) void DeferredCopies::carry_out_result() {
  result_->write_to(result_->local.begin);
  memories_.note_write(result_->local);
  result_.reset();
}

__attribute__((flatten)) bool DeferredCopies::defer_copy(const Operand& destination, const Operand& source) {
  if (destination.region.space == Space::Global || !is_aligned(source.region.data)) return false;
  const Extent local = destination.extent();
  if (result_ && (result_->local.overlaps(local) || result_->reads(local))) carry_out_result();
  start_fetching(source.region.data);
  Copy* copy = find(local);
  if (copy == nullptr || !is_same(copy->local, local)) {
    overwrite(local);
    if (count_ == copies_.size()) return false;
    copy = &copies_[count_++];
  }
  *copy = {local, source.region.data, destination.region.buffer};
  return true;
}

bool DeferredCopies::merge_copy(const Operand& destination, const Operand& source) {
  const Extent local = source.extent(), global = destination.extent();
  const bool suits = result_ && is_same(result_->local, local) && destination.region.space == Space::Global &&
                     is_aligned(global.begin) && !result_->reads(global) && count_ < copies_.size();
  if (!suits) return false;
  carry_out_if([&](const Copy& copy) { return global.overlaps(copy.global()); });
  copies_[count_++] = {local, global.begin, source.region.buffer};
  if (last_output_ != destination.region.bounds.begin) {
    last_output_ = destination.region.bounds.begin;
    streams_ = is_in_huge_allocation(global.begin);
  }
  if (streams_) {
    result_->stream_to(global.begin);
    has_streamed_ = true;
  } else {
    publish_streamed();
    result_->write_to(global.begin);
    start_fetching(global.end);
  }
  result_.reset();
  return true;
}

// Forgets the parts of copies that are about to be overwritten whole.
void DeferredCopies::overwrite(Extent extent) {
  for (size_t i = count_; i-- > 0;) {
    Copy& copy = copies_[i];
    if (!extent.overlaps(copy.local)) continue;
    if (extent.contains(copy.local)) {
      drop(copy);
    } else if (extent.begin <= copy.local.begin) {
      copy.source += extent.end - copy.local.begin;
      copy.local.begin = extent.end;
    } else {
      carry_out(copy);
    }
  }
}

// Whether the operand, which reads `extent`, can read it in the copy's source instead.
bool DeferredCopies::can_redirect(const Instruction& instruction, const Operand& operand, Extent extent,
                                  const Copy& copy) {
  // A loop may load masked lanes too, which need not exist in the source.
  if (operand.is_written() || operand.footprint.is_masked() || !copy.local.contains(extent)) return false;
  // An instruction that feeds on its own output must run in place. Lane-for-lane overwriting does not.
  for (const Operand& other : instruction) {
    if (!other.is_written()) continue;
    const Extent written = other.extent();
    const bool lane_for_lane =
        is_same(written, extent) && other.footprint.is_dense() && operand.footprint.is_dense();
    if (written.overlaps(copy.global()) || (written.overlaps(extent) && !lane_for_lane)) return false;
  }
  return true;
}

__attribute__((flatten)) void DeferredCopies::resolve(const Instruction& instruction) {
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
      redirections[i] = copy->source + (operand.region.data - copy->local.begin);
    } else {
      carry_out_if([&](const Copy& other) { return extent.overlaps(other.local); });
    }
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
  for (unsigned i = 0; i < instruction.operand_count; ++i)
    instruction.operands[i].region.data = redirections[i];
}

}  // namespace belay
