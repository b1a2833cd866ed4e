#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace belay {

// A copy between two strided layouts: a slice, a broadcast, a transposition, or any mix of them.
//
//   Rearrangement(4).along(columns, rows * 4, 4).along(rows, 4, columns * 4)    transposes floats
class Rearrangement {
 public:
  // Strides are in bytes.
  struct Axis {
    uint64_t count;
    int64_t to, from;
  };
  static constexpr size_t kMaxAxes = 12;

  explicit Rearrangement(uint64_t element_bytes) : unit_(element_bytes) {}

  // Adds an axis. The order in which they are added does not matter.
  Rearrangement& along(uint64_t count, int64_t to, int64_t from);

  // The same with the two strides exchanged if `reversed`, for code that converts both ways.
  Rearrangement& along(uint64_t count, int64_t to, int64_t from, bool reversed) {
    return reversed ? along(count, from, to) : along(count, to, from);
  }

  // For a part of a long walk through memory that no cache holds: it asks for what lies further on.
  Rearrangement& fetching_ahead(bool fetches) {
    fetches_ahead_ = fetches;
    return *this;
  }
  bool fetches_ahead() const { return fetches_ahead_; }

  // The bytes that move as one piece: an element, or a run that is contiguous on both sides. 0 if none move.
  uint64_t unit() const { return unit_; }
  // The axes that are left, by rising destination stride.
  std::span<const Axis> axes() const { return {axes_, rank_}; }

  void run(std::byte* to, const std::byte* from) const;
  // The same for a whole tensor, which is shared among threads if it is large. Nothing may overlap.
  void run_on_threads(std::byte* to, const std::byte* from) const;

 private:
  void remove(size_t axis);

  uint64_t unit_;
  size_t rank_ = 0;
  bool fetches_ahead_ = false;
  Axis axes_[kMaxAxes];
};

// From strips of 16 columns, one after another, to dense rows; or back if `reversed`.
inline Rearrangement from_strips(int64_t element_bytes, int64_t rows, int64_t columns, bool reversed) {
  const int64_t strip = 16 * element_bytes;
  return Rearrangement(strip)
      .along(columns / 16, strip, rows * strip, reversed)
      .along(rows, columns * element_bytes, strip, reversed);
}

}  // namespace belay
