#include <algorithm>
#include <cmath>

#include "cce/types.h"
#include "support/elements.h"

namespace belay::testing {
namespace {

using E = ElementType;

class Format : public ::testing::TestWithParam<E> {
 protected:
  // The format's finite values that are not negative, in order, each with its code.
  static std::vector<std::pair<double, uint32_t>> grid() {
    std::vector<std::pair<double, uint32_t>> values;
    for (uint32_t code = 0; code < 1u << bits_of(GetParam()); ++code) {
      const double value = decode_float(GetParam(), code);
      if (std::isfinite(value) && !std::signbit(value)) values.emplace_back(value, code);
    }
    std::sort(values.begin(), values.end());
    return values;
  }
};

INSTANTIATE_TEST_SUITE_P(Narrow, Format,
                         ::testing::Values(E::F4E1M2, E::F4E2M1, E::F8E4M3, E::F8E5M2, E::F8E8M0, E::HiF8,
                                           E::F16, E::BF16),
                         [](const auto& info) { return name_of(info.param); });

TEST_P(Format, EveryCodeSurvivesDecodingAndEncoding) {
  for (uint32_t code = 0; code < 1u << bits_of(GetParam()); ++code) {
    const float value = decode_float(GetParam(), code);
    const uint32_t again = encode_float(GetParam(), value);
    ASSERT_TRUE(std::isnan(value) ? std::isnan(decode_float(GetParam(), again)) : again == code) << code;
  }
}

TEST_P(Format, RoundsBetweenEveryPairOfNeighbours) {
  const auto values = grid();
  for (size_t i = 1; i < values.size(); ++i) {
    const auto [low, below] = values[i - 1];
    const auto [high, above] = values[i];
    const double middle = (low + high) / 2;
    const auto encode = [&](double value, Rounding rounding) {
      return encode_float(GetParam(), value, rounding);
    };
    ASSERT_EQ(encode(std::nextafter(middle, low), Rounding::NearestEven), below) << middle;
    ASSERT_EQ(encode(std::nextafter(middle, high), Rounding::NearestEven), above) << middle;
    ASSERT_EQ(encode(middle, Rounding::NearestAway), above) << middle;
    ASSERT_EQ(encode(std::nextafter(high, low), Rounding::Floor), below) << middle;
    ASSERT_EQ(encode(std::nextafter(high, low), Rounding::Truncate), below) << middle;
    ASSERT_EQ(encode(std::nextafter(low, high), Rounding::Ceil), above) << middle;
    if (GetParam() == E::HiF8 || GetParam() == E::F8E8M0) continue;
    ASSERT_EQ(encode(middle, Rounding::NearestEven), below % 2 ? above : below) << middle;
    ASSERT_EQ(encode(middle, Rounding::Odd), below % 2 ? below : above) << middle;
    ASSERT_EQ(decode_float(GetParam(), encode(-middle, Rounding::Floor)), -high) << middle;
  }
}

TEST_P(Format, SaturatesToItsLargestValueAndTurnsNanIntoZero) {
  for (const double huge : {1e39, double{INFINITY}})
    EXPECT_EQ(encode_float(GetParam(), huge, Rounding::NearestEven, Overflow::Saturate),
              grid().back().second);
  EXPECT_EQ(encode_float(GetParam(), NAN, Rounding::NearestEven, Overflow::Saturate), 0);
}

TEST(Formats, HaveTheDocumentedValues) {
  EXPECT_EQ(decode_float(E::F4E2M1, 0x7), 6);
  EXPECT_EQ(decode_float(E::F4E1M2, 0xF), -1.75);
  EXPECT_EQ(decode_float(E::F8E4M3, 0x7E), 448);
  EXPECT_EQ(decode_float(E::F8E4M3, 0x81), -0x1p-9);
  EXPECT_EQ(decode_float(E::F8E5M2, 0x7B), 57344);
  EXPECT_EQ(decode_float(E::F8E8M0, 0x00), 0x1p-127);
  EXPECT_EQ(decode_float(E::HiF8, 0x2E), 14);
  EXPECT_EQ(decode_float(E::HiF8, 0x01), 0x1p-22);
  EXPECT_EQ(decode_float(E::HiF8, 0x6E), 32768);
  EXPECT_EQ(decode_float(E::HiF8, 0xEF), -INFINITY);
  EXPECT_TRUE(std::isnan(decode_float(E::F8E4M3, encode_float(E::F8E4M3, 465))));
}

TEST(Formats, AgreeWithTheCompilersOwnTypes) {
  std::mt19937_64 random(1);
  const Elements floats = Elements::awkward(E::F32, 20000, random);
  for (size_t i = 0; i < floats.size(); ++i) {
    const auto value = static_cast<float>(floats[i]);
    if (std::isnan(value)) continue;
    ASSERT_EQ(raw_bits(static_cast<half>(value)), encode_float(E::F16, value)) << value;
    ASSERT_EQ(raw_bits(static_cast<bfloat16_t>(value)), encode_float(E::BF16, value)) << value;
  }
}

TEST(Numbers, MixInExpressions) {
  const half one = 1;
  const bool negative = one < 0;
  EXPECT_EQ(static_cast<float>(negative ? 0 : one * 2 + 0.5f), 2.5f);
  fp8_e4m3fn_t small = one;
  small += 0.26f;
  EXPECT_EQ(static_cast<float>(small), 1.25f);
  EXPECT_EQ(static_cast<int>(int4b_t(-3)), -3);
  EXPECT_TRUE(belay::Complex<half>(1, 2) * belay::Complex<half>(3) == belay::Complex<half>(3, 6));
}

}  // namespace
}  // namespace belay::testing
