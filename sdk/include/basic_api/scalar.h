// What the scalar unit computes by itself.
#pragma once

#include "basic_api/tensor.h"
#include "belay/instructions/copy.h"
#include "belay/numerics/loops.h"

namespace AscendC {

template <int bit>
constexpr int64_t GetBitCount(uint64_t value) {
  static_assert(bit == 0 || bit == 1, "GetBitCount counts zeros or ones");
  return bit ? bcnt1(value) : bcnt0(value);
}

template <int bit>
constexpr int64_t GetSFFValue(uint64_t value) {
  static_assert(bit == 0 || bit == 1, "GetSFFValue finds a zero or a one");
  return bit ? sff1(value) : sff0(value);
}

constexpr int64_t CountLeadingZero(uint64_t value) { return clz(value); }

constexpr int64_t CountBitsCntSameAsSignBit(int64_t value) {
  return value == 0 || value == -1 ? -1 : CountLeadingZero(value < 0 ? ~value : value) - 1;
}

template <class T, class U, RoundMode mode>
U Cast(T value) {
  static_assert(std::is_same_v<T, float> && belay::is_one_of<U, half, int32_t>,
                "A scalar Cast is from float to half or int32_t");
  U result;
  belay::convert_loop(belay::element_type_of<U>, belay::ElementType::F32, belay::rounding_of(mode),
                      std::is_integral_v<U> ? belay::Overflow::Saturate : belay::Overflow::Natural)(
      1, &result, &value);
  return result;
}

inline bfloat16_t Cast(const float& value) { return static_cast<bfloat16_t>(value); }

// A byte of two 4-bit floats gives its first.
template <class T, class U = float,
          class = std::enable_if_t<belay::is_float(belay::element_type_of<T>) && sizeof(T) < 4>>
U Cast(T value) {
  constexpr belay::ElementType kType = belay::element_type_of<T>;
  return belay::decode_float(kType, belay::raw_bits(value) % (1 << belay::bits_of(kType)));
}

// The older names.
template <int bit>
constexpr int64_t ScalarGetCountOfValue(uint64_t value) {
  return GetBitCount<bit>(value);
}
template <int bit>
constexpr int64_t ScalarGetSFFValue(uint64_t value) {
  return GetSFFValue<bit>(value);
}
constexpr int64_t ScalarCountLeadingZero(uint64_t value) { return CountLeadingZero(value); }
template <class T, class U, RoundMode mode>
U ScalarCast(T value) {
  return Cast<T, U, mode>(value);
}
inline bfloat16_t ToBfloat16(const float& value) { return Cast(value); }
template <class T>
float ToFloat(const T& value) {
  if constexpr (std::is_convertible_v<T, float>) {
    return static_cast<float>(value);
  } else {
    return Cast(value);
  }
}

// These keep the vendor's parameter types, on which programs' own overloads of the same names depend.
constexpr int32_t CeilDivision(int32_t value, int32_t divisor) {
  return divisor == 0 ? 0 : (value + divisor - 1) / divisor;
}
constexpr uint32_t DivCeil(uint32_t value, uint32_t divisor) { return (value + divisor - 1) / divisor; }
constexpr uint32_t AlignUp(uint32_t value, uint32_t multiple) { return DivCeil(value, multiple) * multiple; }
constexpr uint32_t ConstCeil(uint32_t value, uint32_t divisor) { return DivCeil(value, divisor); }
constexpr uint32_t Ceil(uint32_t value, uint32_t divisor) { return DivCeil(value, divisor); }

// Prepares division by multiplication: n / divisor == (n + high half of n * magic) >> shift.
template <class T>
constexpr void GetUintDivMagicAndShift(T& magic, T& shift, T divisor) {
  static_assert(belay::is_one_of<T, uint32_t, uint64_t>,
                "GetUintDivMagicAndShift takes uint32_t or uint64_t");
  using Wide = unsigned __int128;
  shift = divisor <= 1 ? 0 : 64 - CountLeadingZero(divisor - 1);
  magic = divisor == 0 ? 0 : static_cast<T>((((Wide{1} << shift) - divisor) << 8 * sizeof(T)) / divisor + 1);
}

template <class T>
uint64_t GetScalarBitcodeValue(T value) {
  return belay::raw_bits(value);
}

template <class T, class U>
U GetScalarBitcodeValue(T value) {
  return belay::from_raw_bits<U>(belay::raw_bits(value));
}

template <int cycles = 1>
inline void Nop() {}

template <class T>
BELAY_API T ReadGmByPassDCache(T* address) {
  return belay::from_raw_bits<std::remove_cv_t<T>>(
      belay::access_uncached("ReadGmByPassDCache", belay::global_region(address), sizeof(T), nullptr));
}

template <class T>
BELAY_API void WriteGmByPassDCache(T* address, T value) {
  belay::access_uncached("WriteGmByPassDCache", belay::global_region(address), sizeof(T), &value);
}

}  // namespace AscendC
