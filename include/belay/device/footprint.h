#pragma once

#include <cstdint>

#include "belay/support/function_ref.h"

namespace belay {

// One bit for each lane of a repeat.
struct LaneMask {
  uint64_t words[4];

  bool operator[](unsigned lane) const { return words[lane / 64] >> (lane % 64) & 1; }
};

// The bytes that an operand touches, as offsets from its start.
//
// Nested loops lay out runs of contiguous bytes. Read in order the runs form the operand's *stream*, and an
// instruction pairs its operands up by position in their streams. The stream may be cut short and masked.
//
//   Footprint::dense(n)                                                     the count form
//   Footprint::dense(32).repeated(8, block_stride).repeated(times, stride)  the repeat form
struct Footprint {
  struct Loop {
    uint64_t count;
    int64_t stride;
  };
  static constexpr int kMaxLoops = 6;

  uint64_t run;     // Bytes in each run.
  uint64_t length;  // Bytes in the stream, masked ones included.
  // If set, run i starts at offsets[i] and there are no loops. Borrowed until the instruction has run.
  const int64_t* offsets;
  uint8_t loop_count;
  uint8_t lane_bytes;   // 0 if there is no mask.
  uint16_t mask_lanes;  // The mask starts again after this many lanes.
  LaneMask mask;
  Loop loops[kMaxLoops];  // Innermost first.

  static Footprint dense(uint64_t bytes) {
    Footprint footprint;
    footprint.run = footprint.length = bytes;
    footprint.offsets = nullptr;
    footprint.loop_count = footprint.lane_bytes = 0;
    return footprint;
  }

  static Footprint indexed(uint64_t run, const int64_t* offsets, uint64_t count) {
    Footprint footprint = dense(run);
    footprint.offsets = offsets;
    footprint.length = run * count;
    return footprint;
  }

  // Wraps the footprint in a loop. Loops that continue the one inside are merged into it.
  Footprint& repeated(uint64_t count, int64_t stride) {
    length *= count;
    if (count == 1) return *this;
    if (loop_count == 0 && stride == static_cast<int64_t>(run)) {
      run *= count;
    } else if (loop_count > 0 &&
               stride == loops[loop_count - 1].stride * int64_t(loops[loop_count - 1].count)) {
      loops[loop_count - 1].count *= count;
    } else {
      loops[loop_count++] = {count, stride};
    }
    return *this;
  }

  // Ends the stream after `bytes`. Apply it after the loops.
  Footprint& truncated(uint64_t bytes) {
    if (bytes < length) length = bytes;
    return *this;
  }

  // Keeps the lanes whose bit is set. A mask that keeps them all is dropped.
  Footprint& masked(const LaneMask& lanes, unsigned lanes_per_repeat, unsigned bytes_per_lane);

  bool is_masked() const { return lane_bytes != 0; }
  bool is_dense() const { return (loop_count == 0 || length <= run) && !offsets && !is_masked(); }

  // The lowest offset touched and the one past the highest; equal if nothing is touched.
  struct Hull {
    int64_t begin, end;
  };
  Hull hull() const { return is_dense() ? Hull{0, static_cast<int64_t>(length)} : scattered_hull(); }

  // Visits each stretch of touched bytes in stream order, with its position in the stream.
  void for_each_range(FunctionRef<void(int64_t offset, uint64_t bytes, uint64_t position)> visit) const;

 private:
  Hull scattered_hull() const;
};

}  // namespace belay
