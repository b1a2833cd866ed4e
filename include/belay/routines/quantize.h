#pragma once

#include "belay/numerics/rounding.h"
#include "belay/routines/rows.h"

namespace belay {

// A scale or an offset: a constant, or a matrix each of whose elements serves a rectangle of the data.
struct Factor {
  static constexpr uint32_t kAll = UINT32_MAX;

  float constant = 0;
  Rows values = {};
  uint32_t rows_each = kAll, columns_each = kAll;
};

// dst = src * scale + offset, or (src + offset) * scale.
struct Rescaling {
  Rows dst, src;
  Factor scale, offset;
  bool offset_first;
  ElementType arithmetic;  // What each step is rounded to.
  Rounding rounding;       // Of the result.
  Region scratch;
};
void rescale(const Call& call, const Rescaling& rescaling);

}  // namespace belay
