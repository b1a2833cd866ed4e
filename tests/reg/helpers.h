#pragma once

#include <array>
#include <cstring>
#include <random>

#include "kernel_operator.h"
#include "support/run_kernel.h"

namespace belay::testing {

using namespace AscendC::Reg;

template <class T, size_t bytes = 256>
using Lanes = std::array<T, bytes / sizeof(T)>;

inline void randomise(void* data, size_t bytes) {
  static std::mt19937 random(950);
  for (size_t i = 0; i < bytes; ++i) static_cast<uint8_t*>(data)[i] = random();
}

template <class T, const RegTrait& trait = RegTraitNumOne>
RegTensor<T, trait> random_register() {
  RegTensor<T, trait> r;
  randomise(&r, sizeof(r));
  return r;
}

inline MaskReg random_mask() {
  MaskReg mask;
  randomise(&mask, sizeof(mask));
  mask.flags &= 1;
  return mask;
}

template <class T, class R>
Lanes<T, sizeof(R)> lanes(const R& r) {
  return __builtin_bit_cast(Lanes<T, sizeof(R)>, r);
}

template <class T, class Formula>
Lanes<T> tabulate(Formula formula) {
  Lanes<T> table;
  for (size_t i = 0; i < table.size(); ++i) table[i] = formula(i);
  return table;
}

template <class T>
bool is_on(const MaskReg& mask, size_t lane) {
  return mask.flags[lane * sizeof(T)];
}

template <class T = uint8_t>
T* ub_at(uint32_t offset, uint32_t bytes) {
  const AscendC::LocalTensor<uint8_t> tensor(AscendC::TPosition::VECCALC, offset, bytes);
  return reinterpret_cast<T*>(tensor.GetPhyAddr());
}

}  // namespace belay::testing
