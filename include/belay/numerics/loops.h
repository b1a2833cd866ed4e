#pragma once

// SIMD loops over dense arrays, chosen for the CPU at run time. Look one up once and call it many times:
//
//   const Loop add = arithmetic_loop(Op::Add, ElementType::F16);
//   add(count, sum, x, y);
//   add(count, sum, x, scalar(&offset));

#include <cstddef>

#include "belay/numerics/element_type.h"
#include "belay/numerics/operation.h"
#include "belay/numerics/rounding.h"

namespace belay {

// An array of any alignment, or one element that stands for all.
struct Source {
  Source(const void* data = nullptr, bool is_scalar = false) : data(data), is_scalar(is_scalar) {}

  const void* data;
  bool is_scalar;

  // The same source from element `first` on.
  Source from(size_t first, unsigned bits) const {
    return is_scalar ? *this : Source(static_cast<const std::byte*>(data) + first * bits / 8);
  }
};

inline Source scalar(const void* element) { return {element, true}; }

struct LoopBody;

struct LoopMode {
  Rounding rounding = Rounding::NearestEven;
  Overflow overflow = Overflow::Natural;
};

// Elements of under 8 bits are packed, the first in the low bits. The destination may be a source whose
// elements are at least as wide, but must not overlap one in any other way.
class Loop {
 public:
  Loop() = default;
  explicit Loop(const LoopBody* body, LoopMode mode = {}) : stage_count_(body != nullptr) {
    bodies_[0] = body;
    modes_[0] = mode;
  }

  // Copies stage by stage: wider loads from a Loop that was just made would wait for its stores.
  void assign(const Loop& other) {
    stage_count_ = other.stage_count_;
    lanes_per_element_ = other.lanes_per_element_;
    for (int stage = 0; stage < kMaxStages && stage < other.stage_count_; ++stage) {
      bodies_[stage] = other.bodies_[stage];
      modes_[stage] = other.modes_[stage];
    }
  }

  // Passes the result through `body`, which has one source.
  Loop& then(const LoopBody* body, LoopMode mode = {}) {
    bodies_[stage_count_] = body;
    modes_[stage_count_++] = mode;
    return *this;
  }
  // Takes each element to be two lanes: a complex number's parts.
  Loop& in_pairs() {
    lanes_per_element_ = 2;
    return *this;
  }

  // False if the operation does not exist for the types asked for.
  explicit operator bool() const { return stage_count_ != 0; }

  unsigned result_bits() const;
  unsigned source_bits(unsigned source) const;  // 0 if there is no such source.

  void operator()(size_t count, void* destination, Source a, Source b = {}, Source c = {}) const {
    const Source sources[] = {a, b, c};
    run(count, static_cast<std::byte*>(destination), sources);
  }
  void run(size_t count, std::byte* destination, const Source (&sources)[3]) const;

  // Whether run_rows can take rows of this length. It costs much less for each than a call would.
  bool suits_rows(size_t length) const;
  // Works through the rows in order. The pitches are in bytes: the destination's, then the sources'.
  void run_rows(size_t rows, size_t length, std::byte* destination, const Source (&sources)[3],
                const size_t (&pitches)[4]) const;

 private:
  friend class Program;

  static constexpr int kMaxStages = 4;

  const LoopBody* bodies_[kMaxStages];
  LoopMode modes_[kMaxStages];
  uint8_t stage_count_ = 0;
  uint8_t lanes_per_element_ = 1;
};

// Sources and result are of `type`, but the Abs of a complex number is real. Saturation applies to 16-bit
// floats, and to Add, Sub, Mul, Abs and Neg on integers.
Loop arithmetic_loop(Op op, ElementType type, Overflow overflow = Overflow::Natural);

// Writes one bit for each pair of elements.
Loop compare_loop(Comparison comparison, ElementType type);

// Takes from a where c, an array of bits, has a one, and from b elsewhere.
Loop select_loop(ElementType type);

// Between any two real types, or two complex ones. It rounds once. Within one type it copies.
// Floats of 32 bits and more never saturate.
Loop convert_loop(ElementType to, ElementType from, Rounding rounding = Rounding::NearestEven,
                  Overflow overflow = Overflow::Natural);

// Rounds floats to whole numbers of the same type.
Loop round_loop(ElementType type, Rounding rounding);

// Sets `count` elements to the one at `element`.
void fill(ElementType type, size_t count, void* destination, const void* element);

}  // namespace belay
