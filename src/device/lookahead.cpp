#include "belay/device/lookahead.h"

#include <algorithm>

namespace belay {

void Lookahead::note_copy(Extent tile, const std::byte* global) {
  const uint32_t first = local_offset(tile.begin) / kPageBytes;
  if (tile.size() < kPageBytes || first >= kPages) return;
  const uintptr_t distance = reinterpret_cast<uintptr_t>(global) - reinterpret_cast<uintptr_t>(tile.begin);
  const uintptr_t step = latest_[first] == 0 ? tile.size() : distance - latest_[first];
  latest_[first] = distance;
  std::fill_n(distances_ + first, std::min<uint64_t>(tile.size() / kPageBytes, kPages - first),
              distance + step);
}

}  // namespace belay
