#pragma once

#include <bitset>

#include "belay/instructions/cube.h"
#include "device/channel.h"

namespace belay {

// The flags in L0C that order a product and a drain without an event: one for each fractal of sums. A flagged
// product waits until they are clear, and a flagged drain until they are set.
//
// Here each waits for all of the other's pipe that was issued before it, which is a little more order than
// the card gives. The flags themselves are followed only to warn of a wait that looks endless.
class UnitFlags {
 public:
  // The fractals of one matrix of sums.
  struct Span {
    int64_t first_row, rows, strips, strip_rows;
  };

  // Call before issuing the instruction. False if the flag is not valid.
  bool before_product(const Call& call, UnitFlag flag, const Span& span);
  bool before_drain(const Call& call, UnitFlag flag, const Span& span);
  void clear() { set_.reset(); }

 private:
  bool pass(const Call& call, UnitFlag flag, const Span& span, bool is_drain);

  std::bitset<256> set_;
  Channel products_, drains_;
};

}  // namespace belay
