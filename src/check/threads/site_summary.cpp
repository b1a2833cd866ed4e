#include "check/threads/site_summary.h"

#include "device/core.h"
#include "device/global_memory.h"

namespace belay::simt {
namespace {

// Observers take time for each row, so they are shown only so many short ones in a piece.
constexpr uint64_t kShortRowBytes = 64, kMostShortRows = 8;

}  // namespace

bool SiteSummary::absorb(Piece& last, const Piece& next) {
  if (next.count > 1 || next.space != last.space || next.begin < last.begin) return false;
  if (last.count == 1 && next.begin <= last.begin + last.run) {
    last.run = std::max<uint64_t>(last.run, next.begin + next.run - last.begin);
    return true;
  }
  if (next.run != last.run || (next.run < kShortRowBytes && last.count >= kMostShortRows)) return false;
  if (last.count == 1) {
    // An operand lies in one allocation.
    const auto allocation = find_allocation(last.begin);
    if (allocation && next.begin >= allocation->extent.end) return false;
    last.stride = next.begin - last.begin;
  }
  if (next.begin != last.begin + last.count * last.stride) return false;
  ++last.count;
  return true;
}

void SiteSummary::add(const Progression& progression, Extent touched, uint64_t bytes, Space space) {
  const uint64_t stride = std::abs(progression.stride());
  const Piece next =
      progression.count == 1 || stride <= bytes
          ? Piece{touched.begin, touched.size(), 0, 1, space}
          : Piece{touched.begin, bytes, stride, std::min<uint64_t>(progression.count, kMostShortRows), space};
  if (pieces_.empty() || !absorb(pieces_.back(), next)) pieces_.push_back(next);
}

void SiteSummary::announce(const Call& call, Access access, Space space) const {
  for (const Piece& piece : pieces_) {
    if (piece.space != space) continue;
    const Region region =
        space == Space::Global ? global_region(piece.begin) : local_region(call, space, piece.begin);
    Operand touched =
        operand("", access, region, Footprint::dense(piece.run).repeated(piece.count, piece.stride), 1);
    call.core->admit({call, Pipe::V, 0, &touched, 1});
  }
}

}  // namespace belay::simt
