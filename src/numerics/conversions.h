#pragma once

#include "numerics/loop_body.h"

namespace belay {

// The single steps from which convert_loop builds every conversion. Each is null where it does not exist.
// Four-bit types pass through a byte each: packing and unpacking are steps of their own.
struct Conversions {
  const LoopBody* (*direct)(ElementType to, ElementType from);
  const LoopBody* (*round_to_whole)(ElementType type);
  const LoopBody* (*saturate)(ElementType type);
  // Those that round to nearest and let floats overflow, which CPUs have instructions for.
  const LoopBody* (*nearest)(ElementType to, ElementType from);
  const LoopBody* pack_nibbles;  // Clamps to int4 if the mode saturates.
  const LoopBody* unpack_nibbles;
};

// For the SIMD target in use.
const Conversions& conversions();

}  // namespace belay
