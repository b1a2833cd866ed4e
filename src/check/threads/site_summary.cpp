#include "check/threads/site_summary.h"

#include "device/core.h"

namespace belay::simt {
namespace {

// Observers take time for each row, so they are shown only so many short ones in a piece.
constexpr uint64_t kShortRowBytes = 64, kMostShortRows = 8;

}  // namespace

bool SiteSummary::absorb(Piece& last, const Piece& next) {
  if (next.count > 1 || next.memory != last.memory || next.begin < last.begin) return false;
  if (last.count == 1 && next.begin <= last.begin + last.run) {
    last.run = std::max<uint64_t>(last.run, next.begin + next.run - last.begin);
    return true;
  }
  if (next.run != last.run || (next.run < kShortRowBytes && last.count >= kMostShortRows)) return false;
  if (last.count == 1) last.stride = next.begin - last.begin;
  if (next.begin != last.begin + last.count * last.stride) return false;
  ++last.count;
  return true;
}

void SiteSummary::add(const Progression& progression, Extent touched, uint64_t bytes, Memory memory) {
  const uint64_t stride = std::abs(progression.stride());
  const Piece next = progression.count == 1 || stride <= bytes
                         ? Piece{touched.begin, touched.size(), 0, 1, memory}
                         : Piece{touched.begin, bytes, stride,
                                 std::min<uint64_t>(progression.count, kMostShortRows), memory};
  if (pieces_.empty() || !absorb(pieces_.back(), next)) pieces_.push_back(next);
}

void SiteSummary::add(std::span<const uint64_t> entries, uint64_t bytes, Memory memory) {
  if (scattered_count_ == 0) scattered_ = {nullptr, bytes, 0, 0, memory};
  for (const uint64_t entry : entries) {
    if (is_full()) return;
    if (entry == 0) continue;
    std::byte* const address = address_in(entry);
    if (memory == scattered_.memory) {
      offsets_[scattered_count_++] = address - memory.begin;
    } else {
      pieces_.push_back({address, bytes, 0, 1, memory});
    }
  }
}

void SiteSummary::announce(const Call& call, Access access, Space space) const {
  const auto show = [&](std::byte* begin, const Footprint& shape) {
    const Region region = space == Space::Global ? global_region(begin) : local_region(call, space, begin);
    Operand touched = operand("", access, region, shape, 1);
    call.core->admit({call, Pipe::V, 0, &touched, 1});
  };
  for (const Piece& piece : pieces_) {
    if (piece.memory.space == space)
      show(piece.begin, Footprint::dense(piece.run).repeated(piece.count, piece.stride));
  }
  if (scattered_count_ != 0 && scattered_.memory.space == space)
    show(scattered_.memory.begin, Footprint::indexed(scattered_.run, offsets_.data(), scattered_count_));
}

}  // namespace belay::simt
