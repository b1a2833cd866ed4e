#pragma once

#include <cstdint>

namespace belay {

enum class Rounding : uint8_t {
  NearestEven,
  Floor,
  Ceil,
  NearestAway,
  Truncate,
  Odd,    // Truncates, and sets the last bit if anything was lost.
  Hybrid  // The card's partly random rounding to HiFloat8. Here it is NearestAway, one of its outcomes.
};

// The vendor's RoundMode is CAST_NONE, which rounds to nearest, and then the same list.
constexpr Rounding rounding_of_mode(uint8_t mode) { return static_cast<Rounding>(mode ? mode - 1 : 0); }

// What becomes of a result that its type cannot hold.
enum class Overflow : uint8_t {
  Natural,         // Integers wrap. Floats follow IEEE 754, with NaN where the format has no infinity.
  Saturate,        // The nearest finite value, for infinities too. NaN becomes 0.
  SaturateKeepNan  // The same, but NaN stays if the format has it.
};

// `magnitude` divided by 2^shift, rounded as the magnitude of a number with the given sign.
constexpr uint64_t shift_rounded(uint64_t magnitude, int shift, bool negative, Rounding rounding) {
  if (shift <= 0) return magnitude << -shift;
  const uint64_t kept = shift < 64 ? magnitude >> shift : 0;
  // The lost bits as a fraction of 2^64.
  const uint64_t lost = shift <= 64 ? magnitude << (64 - shift) : magnitude != 0;
  constexpr uint64_t kHalf = uint64_t{1} << 63;
  switch (rounding) {
    case Rounding::NearestEven:
      return kept + (lost > kHalf || (lost == kHalf && (kept & 1)));
    case Rounding::Floor:
      return kept + (negative && lost);
    case Rounding::Ceil:
      return kept + (!negative && lost);
    case Rounding::Truncate:
      return kept;
    case Rounding::Odd:
      return kept | (lost != 0);
    default:
      return kept + (lost >= kHalf);
  }
}

}  // namespace belay
