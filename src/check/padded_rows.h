#pragma once

#include <span>
#include <vector>

#include "check/touch.h"

namespace belay {

// Notices rows that a copy padded to whole blocks being read as if they were packed. The sign is a read from
// the first row of exactly as many bytes as the rows hold without their padding.
class PaddedRows {
 public:
  void reset() { loads_.clear(); }

  // If so, dense operands are of no interest.
  bool is_empty() const { return loads_.empty(); }

  void follow(const Instruction& instruction, std::span<const Touch> touches) {
    // Sources come last, and are read before the destination is written.
    for (auto touch = touches.rbegin(); touch != touches.rend(); ++touch) {
      if (!touch->is_global && (!touch->is_dense || !loads_.empty())) follow(instruction, *touch);
    }
  }

 private:
  struct Load {
    Extent packed;
    uint64_t row_bytes;
    uint64_t pitch;
    const void* site;
    const char* api;
  };

  void follow(const Instruction& instruction, const Touch& touch);

  std::vector<Load> loads_;
};

}  // namespace belay
