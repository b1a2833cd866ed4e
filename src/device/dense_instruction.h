#pragma once

#include "belay/device/instruction.h"

namespace belay {

// The commonest kind of instruction, in a few words: it fills one unbroken stretch of bytes from up to two
// others, lane for lane. To build and walk a general Instruction would take longer than the work on a tile.
struct DenseInstruction {
  // One in local memory must start on a block.
  struct Stretch {
    Stretch() {}
    Stretch(const Region& region, uint64_t size) : region(&region), bytes{region.data, region.data + size} {}

    const Region* region;
    union {
      Extent bytes;
    };
  };

  DenseInstruction(const Call& call, Pipe pipe, uint64_t lanes, Stretch destination)
      : call(call), pipe(pipe), lanes(lanes), destination(destination) {}

  static DenseInstruction copy(const Call& call, Pipe pipe, const Region& destination, const Region& source,
                               uint64_t bytes) {
    DenseInstruction copy(call, pipe, bytes, {destination, bytes});
    copy.add_source({source, bytes});
    return copy;
  }

  void add_source(Stretch source) { sources[source_count++] = source; }

  // Returns what `use` makes of the same instruction in the general form.
  bool spell_out(FunctionRef<bool(const Instruction&)> use) const;

  const Call& call;
  Pipe pipe;  // MTE2 for a copy from global memory to UB, MTE3 for one back, and V within UB.
  unsigned source_count = 0;
  uint64_t lanes;
  Stretch destination;
  Stretch sources[2];
};

}  // namespace belay
