#include "belay/numerics/loops.h"
#include "support/elements.h"
#include "support/simd_targets.h"

namespace belay::testing {
namespace {

using E = ElementType;

constexpr Rounding kRoundings[] = {Rounding::NearestEven, Rounding::Floor,    Rounding::Ceil,
                                   Rounding::NearestAway, Rounding::Truncate, Rounding::Odd};

void expect_conversion(E to, const Elements& source, Rounding rounding, Overflow overflow) {
  Elements expected(to, source.size());
  for (size_t i = 0; i < source.size(); ++i) expected.set_code(i, code_of(to, source[i], rounding, overflow));
  on_each_simd_target([&] {
    Elements actual(to, source.size());
    convert_loop(to, source.type(), rounding, overflow)(source.size(), actual.data(), source.data());
    EXPECT_TRUE(match(actual, expected)) << "from " << name_of(source.type()) << ", rounding "
                                         << int(rounding) << ", overflow " << int(overflow);
  });
}

TEST(Convert, EveryPairOfRealTypesInEveryMode) {
  std::mt19937_64 random(2);
  for (E from = E::Bool; from <= E::F64; from = E(int(from) + 1)) {
    const Elements source = bits_of(from) > 8 || from == E::Bool ? Elements::awkward(from, 601, random)
                                                                 : Elements::every_code(from);
    for (E to = E::Bool; to <= E::F64 && !HasFailure(); to = E(int(to) + 1)) {
      if (to == from) continue;
      for (const Rounding rounding : kRoundings)
        for (const Overflow overflow : {Overflow::Natural, Overflow::Saturate, Overflow::SaturateKeepNan})
          expect_conversion(to, source, rounding, overflow);
    }
  }
}

TEST(Convert, EverySixteenBitFloatToEachNarrowFormat) {
  for (const E from : {E::F16, E::BF16})
    for (const E to : {E::I4, E::F4E1M2, E::F4E2M1, E::F8E4M3, E::F8E5M2, E::F8E8M0, E::HiF8, E::F32})
      expect_conversion(to, Elements::every_code(from), Rounding::NearestAway, Overflow::Saturate);
}

TEST(Convert, NarrowsInPlace) {
  std::mt19937_64 random(3);
  Elements data = Elements::between(E::F32, 1500, -100, 100, random), expected(E::I8, 1500),
           actual = expected;
  for (size_t i = 0; i < data.size(); ++i) expected.set(i, data[i]);
  convert_loop(E::I8, E::F32)(data.size(), data.data(), data.data());
  std::copy_n(data.data(), data.size(), actual.data());
  EXPECT_TRUE(match(actual, expected));
}

TEST(Convert, ComplexNumbersPartByPartAndNeverToReal) {
  const float parts[] = {1.5f, -2, 3, 4};
  double wide[4] = {};
  convert_loop(E::C128, E::C64)(2, wide, parts);
  EXPECT_TRUE(std::equal(parts, parts + 4, wide));
  EXPECT_FALSE(convert_loop(E::F32, E::C64));
}

TEST(Round, ToWholeNumbers) {
  std::mt19937_64 random(4);
  for (const E type : {E::F16, E::BF16, E::F32, E::F64}) {
    const Elements source = Elements::awkward(type, 1001, random);
    for (const Rounding rounding : kRoundings) {
      Elements expected = source, actual = source;
      for (size_t i = 0; i < source.size(); ++i) expected.set(i, rounded_to_whole(source[i], rounding));
      on_each_simd_target([&] {
        round_loop(type, rounding)(source.size(), actual.data(), source.data());
        EXPECT_TRUE(match(actual, expected, 0, 0)) << "rounding " << int(rounding);
      });
    }
  }
}

TEST(Fill, WritesExactlyItsElements) {
  for (const E type : {E::I4, E::U8, E::F16, E::F32, E::I64}) {
    for (const size_t count : {0, 1, 7, 129}) {
      const uint64_t element = 0x0123456789ABCDE5;
      Elements expected(type, 140);
      for (size_t i = 0; i < count; ++i) expected.set_code(i, element);
      on_each_simd_target([&] {
        Elements actual(type, 140);
        fill(type, count, actual.data(), &element);
        EXPECT_TRUE(match(actual, expected));
      });
    }
  }
}

}  // namespace
}  // namespace belay::testing
