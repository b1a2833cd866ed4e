#include "numerics/rearrange.h"

#include <algorithm>

#include "belay/support/thread_pool.h"

namespace belay {

Rearrangement& Rearrangement::along(uint64_t count, int64_t to, int64_t from) {
  if (count == 0) unit_ = rank_ = 0;
  if (count == 1 || unit_ == 0) return *this;
  size_t place = rank_++;
  for (; place > 0 && std::abs(axes_[place - 1].to) > std::abs(to); --place) axes_[place] = axes_[place - 1];
  axes_[place] = {count, to, from};

  for (size_t i = rank_ - 1; i > 0; --i) {
    Axis& inner = axes_[i - 1];
    const int64_t steps = inner.count;
    if (axes_[i].to != inner.to * steps || axes_[i].from != inner.from * steps) continue;
    inner.count *= axes_[i].count;
    remove(i);
  }
  if (axes_[0].to == int64_t(unit_) && axes_[0].from == int64_t(unit_)) {
    unit_ *= axes_[0].count;
    remove(0);
  }
  return *this;
}

void Rearrangement::remove(size_t axis) {
  std::copy(axes_ + axis + 1, axes_ + rank_, axes_ + axis);
  --rank_;
}

void Rearrangement::run_on_threads(std::byte* to, const std::byte* from) const {
  constexpr uint64_t kBytesPerPiece = 128 << 10;
  if (rank_ == 0) return run(to, from);
  uint64_t bytes = unit_;
  for (const Axis& axis : axes()) bytes *= axis.count;
  const Axis outermost = axes().back();
  const uint64_t pieces = std::clamp<uint64_t>(bytes / kBytesPerPiece, 1, outermost.count);
  parallel_for(pieces, [&](uint64_t index) {
    const int64_t first = outermost.count * index / pieces, end = outermost.count * (index + 1) / pieces;
    Rearrangement piece = *this;
    piece.remove(rank_ - 1);
    piece.along(end - first, outermost.to, outermost.from)
        .run(to + first * outermost.to, from + first * outermost.from);
  });
}

}  // namespace belay
