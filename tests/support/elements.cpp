#include "support/elements.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace belay::testing {
namespace {

using E = ElementType;

uint64_t low_bits(uint64_t code, unsigned bits) { return code << (64 - bits) >> (64 - bits); }

uint64_t integer_code(E type, Exact value, Rounding rounding, Overflow overflow) {
  if (std::isnan(value)) return 0;
  const Exact modulus = std::ldexp(Exact{1}, bits_of(type));
  const Exact lowest = is_signed_integer(type) ? -modulus / 2 : 0;
  Exact whole = rounded_to_whole(value, rounding);
  if (overflow != Overflow::Natural || std::isinf(value))
    whole = std::clamp(whole, lowest, lowest + modulus - 1);
  whole = std::fmod(whole, modulus);
  return static_cast<uint64_t>(whole < 0 ? whole + modulus : whole);
}

double to_double(Exact value, Rounding rounding) {
  if (static_cast<double>(value) == value || !std::isnormal(static_cast<double>(value))) return value;
  const int scale = 52 - std::ilogb(value);
  return std::ldexp(rounded_to_whole(std::ldexp(value, scale), rounding), -scale);
}

}  // namespace

Exact rounded_to_whole(Exact value, Rounding rounding) {
  const Exact whole = std::trunc(value);
  if (whole == value) return value;
  if (rounding == Rounding::NearestEven) return std::nearbyint(value);
  if (rounding == Rounding::Floor) return std::floor(value);
  if (rounding == Rounding::Ceil) return std::ceil(value);
  if (rounding == Rounding::Truncate) return whole;
  if (rounding == Rounding::Odd) return std::fmod(whole, 2) != 0 ? whole : whole + std::copysign(1, value);
  return std::round(value);
}

Exact value_of(E type, uint64_t code) {
  if (type == E::F64) return std::bit_cast<double>(code);
  if (is_float(type)) return decode_float(type, code);
  const unsigned spare = 64 - bits_of(type);
  if (is_signed_integer(type)) return static_cast<int64_t>(code << spare) >> spare;
  return code;
}

uint64_t code_of(E type, Exact value, Rounding rounding, Overflow overflow) {
  if (type == E::Bool) return value != 0;
  if (is_integer(type)) return integer_code(type, value, rounding, overflow);
  if (type == E::F64) return std::bit_cast<uint64_t>(to_double(value, rounding));
  return encode_float(type, to_double(value, Rounding::Odd), rounding,
                      type == E::F32 ? Overflow::Natural : overflow);
}

Elements::Elements(E type, size_t count) : type_(type), count_(count), bytes_(bytes_of(type, count)) {}

Elements Elements::awkward(E type, size_t count, std::mt19937_64& random) {
  constexpr Exact kLimits[] = {0,       1,        0.5,      1.5,      2.5,    7.5,     127.5,
                               255.5,   448,      464,      32768,    40960,  65504,   65520,
                               0x1p31,  0x1p32,   0x1p63,   0x1p64,   0x1p-9, 0x1p-14, 0x1p-23,
                               0x1p-25, 0x1p-126, 0x1p-149, INFINITY, NAN};
  Elements elements(type, count);
  for (size_t i = 0; i < count; ++i) {
    const Exact sign = random() % 2 ? 1 : -1;
    const uint64_t limit = code_of(type, sign * kLimits[random() % std::size(kLimits)]);
    const uint64_t ordinary = code_of(type, sign * (random() % 4096) / 128);
    const uint64_t tie = (random() | 1) << random() % bits_of(type);
    const uint64_t choices[] = {limit, limit + random() % 3 - 1, ordinary, ordinary, tie, random()};
    elements.set_code(i, type == E::Bool ? random() % 2 : choices[random() % std::size(choices)]);
  }
  return elements;
}

Elements Elements::between(E type, size_t count, double low, double high, std::mt19937_64& random) {
  Elements elements(type, count);
  for (size_t i = 0; i < count; ++i) elements.set(i, std::uniform_real_distribution(low, high)(random));
  return elements;
}

Elements Elements::every_code(E type) {
  Elements elements(type, size_t{1} << bits_of(type));
  for (size_t i = 0; i < elements.size(); ++i) elements.set_code(i, i);
  return elements;
}

uint64_t Elements::code(size_t index) const {
  const size_t bit = index * bits_of(type_);
  uint64_t word = 0;
  std::memcpy(&word, &bytes_[bit / 8], bytes_of(type_));
  return low_bits(word >> bit % 8, bits_of(type_));
}

void Elements::set_code(size_t index, uint64_t code) {
  if (bits_of(type_) == 4) {
    const auto other = std::to_integer<uint64_t>(bytes_[index / 2]) & (index % 2 ? 0x0F : 0xF0);
    code = other | low_bits(code, 4) << (index % 2 * 4);
  }
  std::memcpy(&bytes_[index * bits_of(type_) / 8], &code, bytes_of(type_));
}

::testing::AssertionResult match(const Elements& actual, const Elements& expected, unsigned ulps,
                                 double slack) {
  if (std::memcmp(actual.data(), expected.data(), bytes_of(expected.type(), expected.size())) == 0)
    return ::testing::AssertionSuccess();
  for (size_t i = 0; i < expected.size(); ++i) {
    const uint64_t a = actual.code(i), e = expected.code(i);
    if (a == e || (std::isnan(actual[i]) && std::isnan(expected[i]))) continue;
    const bool is_near =
        std::max(a, e) - std::min(a, e) <= ulps || std::abs(actual[i] - expected[i]) <= slack;
    if (!is_near || std::isnan(actual[i]) || std::isnan(expected[i]))
      return ::testing::AssertionFailure()
             << name_of(actual.type()) << " element " << i << " is " << actual[i] << " (code " << a
             << "), not " << expected[i] << " (code " << e << ")";
  }
  return ::testing::AssertionSuccess();
}

}  // namespace belay::testing
