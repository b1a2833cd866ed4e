#pragma once

// Arrays of any element type, and plain scalar arithmetic to compare SIMD code with.

#include <gtest/gtest.h>

#include <random>
#include <vector>

#include "belay/numerics/float_formats.h"

namespace belay::testing {

// Holds every value of every real type exactly.
using Exact = long double;

Exact value_of(ElementType type, uint64_t code);
uint64_t code_of(ElementType type, Exact value, Rounding rounding = Rounding::NearestEven,
                 Overflow overflow = Overflow::Natural);
Exact rounded_to_whole(Exact value, Rounding rounding);

// Packed elements of a real type, in exactly as many bytes as they need.
class Elements {
 public:
  Elements(ElementType type, size_t count);

  // Limits, NaN, subnormals and ties, among random bit patterns and ordinary numbers.
  static Elements awkward(ElementType type, size_t count, std::mt19937_64& random);
  static Elements between(ElementType type, size_t count, double low, double high, std::mt19937_64& random);
  static Elements every_code(ElementType type);

  ElementType type() const { return type_; }
  size_t size() const { return count_; }
  std::byte* data() { return bytes_.data(); }
  const std::byte* data() const { return bytes_.data(); }

  uint64_t code(size_t index) const;
  void set_code(size_t index, uint64_t code);
  Exact operator[](size_t index) const { return value_of(type_, code(index)); }
  void set(size_t index, Exact value) { set_code(index, code_of(type_, value)); }

 private:
  ElementType type_;
  size_t count_;
  std::vector<std::byte> bytes_;
};

// Equal if their codes differ by at most `ulps`, or their values by at most `slack`. One NaN is as good as
// another.
::testing::AssertionResult match(const Elements& actual, const Elements& expected, unsigned ulps = 0,
                                 double slack = -1);

}  // namespace belay::testing
