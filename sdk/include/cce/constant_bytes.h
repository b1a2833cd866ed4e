// Turns a tiling that a program holds as bytes into a constant, for kernels that are specialised on it.
#pragma once

#include <cstdint>

template <class T>
constexpr T convert_from_bytes(const uint8_t* bytes) {
  uint8_t copy[sizeof(T)] = {};
  for (uint64_t i = 0; i < sizeof(T); ++i) copy[i] = bytes[i];
  return __builtin_bit_cast(T, copy);
}
