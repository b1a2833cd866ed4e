#pragma once

#include "belay/device/region.h"
#include "belay/numerics/element_type.h"

namespace belay {

// A matrix in UB, as an operand of a high-level routine.
struct Rows {
  enum class Form : uint8_t {
    Absent,  // An optional operand that was left out.
    Plain,
    Strips,  // The vendor's NZ: strips of 16 columns, one after another.
    Spread   // One column, whose every element fills its row's pitch.
  };

  Form form = Form::Absent;
  Region region;
  ElementType type = ElementType::F32;
  uint32_t rows = 0, columns = 0;
  uint32_t pitch = 0;  // Elements from one row to the next.

  explicit operator bool() const { return form != Form::Absent; }
};

// `count` elements in a row, rounded up to whole blocks.
constexpr uint32_t block_aligned(uint32_t count, ElementType type) {
  const uint32_t per_block = 8 * kBlockBytes / bits_of(type);
  return (count + per_block - 1) / per_block * per_block;
}

}  // namespace belay
