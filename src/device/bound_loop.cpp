#include "device/bound_loop.h"

#include <cstring>

#include "belay/support/arithmetic.h"
#include "numerics/streaming.h"

namespace belay {

void BoundLoop::bind(const Source (&sources)[3]) {
  for (unsigned i = 0; i < 3; ++i) {
    const unsigned bits = loop_.source_bits(i);
    if (bits == 0) break;
    auto* data = static_cast<std::byte*>(const_cast<void*>(sources[i].data));
    if (sources[i].is_scalar) {
      uint64_t value;
      std::memcpy(&value, data, sizeof value);
      bind_scalar(i, value);
    } else {
      bind_array(i, {data, data + ceil_div(count_ * bits, 8U)});
    }
  }
}

void BoundLoop::stream_to(std::byte* destination) const {
  // This reaches into the next tile, and so keeps memory busy while the core goes through its queues.
  constexpr int64_t kFetchDistance = 4096;
  const size_t lane_bytes = loop_.result_bits() / 8;
  stream_computed(destination, count_ * lane_bytes, [&](std::byte* piece, size_t offset, size_t bytes) {
    Source rest[3];
    for (unsigned i = 0; i < 3 && loop_.source_bits(i); ++i) {
      rest[i] = sources_[i].from(offset / lane_bytes, loop_.source_bits(i));
      if (!rest[i].is_scalar) fetch_ahead_of(rest[i].data, kStreamedPieceBytes, kFetchDistance);
    }
    loop_.run(bytes / lane_bytes, piece, rest);
  });
}

}  // namespace belay
