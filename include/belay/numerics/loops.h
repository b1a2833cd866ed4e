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
};

inline Source scalar(const void* element) { return {element, true}; }

struct LoopBody;

// Elements of under 8 bits are packed, the first in the low bits. The destination may be a source whose
// elements are at least as wide, but must not overlap one in any other way.
class Loop {
 public:
  Loop() = default;
  // If `then` is given, it takes the result of `body` as its only source.
  Loop(const LoopBody* body, Rounding rounding, Overflow overflow, const LoopBody* then = nullptr)
      : body_(body), then_(then), rounding_(rounding), overflow_(overflow) {}

  // False if the operation does not exist for the types asked for.
  explicit operator bool() const { return body_ != nullptr; }

  void operator()(size_t count, void* destination, Source a, Source b = {}, Source c = {}) const;

 private:
  const LoopBody* body_ = nullptr;
  const LoopBody* then_ = nullptr;
  Rounding rounding_ = Rounding::NearestEven;
  Overflow overflow_ = Overflow::Natural;
};

// Sources and result are of `type`. Saturation applies to 16-bit floats, and to Add, Sub, Mul, Abs and Neg on
// integers.
Loop arithmetic_loop(Op op, ElementType type, Overflow overflow = Overflow::Natural);

// Writes one bit for each pair of elements.
Loop compare_loop(Comparison comparison, ElementType type);

// Takes from a where c, an array of bits, has a one, and from b elsewhere.
Loop select_loop(ElementType type);

// Between any two real types, or two complex ones. It rounds once. Within one type it copies.
Loop convert_loop(ElementType to, ElementType from, Rounding rounding = Rounding::NearestEven,
                  Overflow overflow = Overflow::Natural);

// Rounds floats to whole numbers of the same type.
Loop round_loop(ElementType type, Rounding rounding);

// Sets `count` elements to the one at `element`.
void fill(ElementType type, size_t count, void* destination, const void* element);

}  // namespace belay
