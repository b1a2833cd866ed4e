#pragma once

#include <array>
#include <utility>

#include "belay/numerics/loops.h"

namespace belay {

// Loops compute on these as floats.
constexpr bool is_float16(ElementType type) { return type == ElementType::F16 || type == ElementType::BF16; }

// The most bytes of an operand that a body handles in one step.
constexpr size_t kMaxStepBytes = 128;

// Lanes that pass through all stages together, so that what lies between stays in the nearest cache.
constexpr size_t kChunkLanes = 1024;

// A source as a body walks it. A scalar is one step's worth of copies, with a stride of zero.
struct Cursor {
  const std::byte* data;
  size_t stride;
};

// Rows of dense elements, or one element for each row.
struct Rows {
  std::byte* data;
  int64_t pitch;
  bool is_scalar;
  int64_t step;  // Between the elements of a row, for the one loop that needs none to be dense.
};

// The inner loop of one operation for one SIMD target. It sees whole steps only: Loop pads the tail.
struct LoopBody {
  void (*run)(size_t steps, std::byte* destination, const Cursor* sources, LoopMode mode);
  uint8_t log2_step;  // Of the lanes in a step.
  uint8_t result_bits;
  uint8_t source_bits[3];
  // Only bodies so cheap that a call for each row would show have this. A row is any length from one step up,
  // and one of the two sources may be scalars.
  void (*run_rows)(size_t rows, size_t lanes, const Rows& result, const Rows& a, const Rows& b,
                   LoopMode mode) = nullptr;
  // Cheap bodies with wide lanes can also take a row with gaps, whose elements have `strided_lanes`.
  void (*run_strided)(int64_t count, const Rows (&operands)[4], LoopMode mode) = nullptr;
  uint8_t strided_lanes = 0;

  size_t step_bytes(unsigned source) const { return (size_t{source_bits[source]} << log2_step) / 8; }
};

// Fills kMaxStepBytes with copies of an element, in whole vectors, which a body can load without a stall.
void fill_step(std::byte* step, const void* element, unsigned bits);

// Runs a body on lanes that are not a whole number of steps.
void run_ragged(const LoopBody& body, LoopMode mode, size_t lanes, std::byte* destination,
                const Cursor* sources);

inline void run_body(const LoopBody& body, LoopMode mode, size_t lanes, std::byte* destination,
                     const Cursor* sources) {
  const size_t steps = lanes >> body.log2_step;
  if (steps << body.log2_step != lanes) return run_ragged(body, mode, lanes, destination, sources);
  body.run(steps, destination, sources, mode);
}

// A table of make.template operator()<Key(i)>() for each i.
template <class Key, size_t kCount, class Make>
constexpr auto tabulate(Make make) {
  return [&]<size_t... i>(std::index_sequence<i...>) {
    return std::array{make.template operator()<static_cast<Key>(i)>()...};
  }(std::make_index_sequence<kCount>{});
}

// Looks a body up in such a table. Entries that do not exist have no `run`.
template <class Table, class Key, class... Keys>
const LoopBody* body_at(const Table& table, Key key, Keys... keys) {
  const auto& entry = table[static_cast<size_t>(key)];
  if constexpr (sizeof...(keys) > 0) {
    return body_at(entry, keys...);
  } else {
    return entry.run ? &entry : nullptr;
  }
}

// Turns the infinities of a 16-bit float into its largest values, and NaN into 0 unless the mode keeps it.
const LoopBody* saturation_body(ElementType type);

}  // namespace belay
