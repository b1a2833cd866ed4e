#pragma once

#include "belay/instructions/copy.h"

namespace belay {

// Registers that C programs fill one by one, for the transfers that follow.
struct TransferSettings {
  static constexpr unsigned kDimensions = 5;

  CopyLoops loads, stores;
  CopyDimension dimensions[kDimensions];
  uint64_t dimension_padding;
  // 16 bits each: the number of matrices, then the steps in blocks between rows, strips and matrices.
  uint64_t strips;
  uint16_t drain_row_step;
};
TransferSettings& transfer_settings(const Call& call);

// Bursts whose pitches run from the start of one to the start of the next, in bytes.
void copy_pitched(const Call& call, const Region& dst, const Region& src, int64_t count, int64_t length,
                  int64_t dst_pitch, int64_t src_pitch, BurstPadding padding);

}  // namespace belay
