// Logical positions, and the memories behind them.
#pragma once

#include "belay/device/chip.h"

namespace AscendC {

enum class TPosition : uint8_t {
  GM,
  A1,
  A2,
  B1,
  B2,
  C1,
  C2,
  CO1,
  CO2,
  VECIN,
  VECOUT,
  VECCALC,
  LCM = VECCALC,
  SPM,
  SHM = SPM,
  TSCM,
  C2PIPE2GM,
  C2PIPE2LOCAL,
  MAX
};
using QuePosition = TPosition;

enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };

constexpr Hardware GetPhyType(TPosition position) {
  switch (position) {
    case TPosition::GM:
    case TPosition::CO2:
      return Hardware::GM;
    case TPosition::A1:
    case TPosition::B1:
    case TPosition::C1:
    case TPosition::SPM:
    case TPosition::TSCM:
      return Hardware::L1;
    case TPosition::A2:
      return Hardware::L0A;
    case TPosition::B2:
      return Hardware::L0B;
    case TPosition::CO1:
      return Hardware::L0C;
    case TPosition::C2:
      return Hardware::BIAS;
    case TPosition::C2PIPE2GM:
    case TPosition::C2PIPE2LOCAL:
      return Hardware::FIXBUF;
    default:
      return Hardware::UB;
  }
}

constexpr bool PhyPosIsGM(TPosition position) { return GetPhyType(position) == Hardware::GM; }
constexpr bool PhyPosIsUB(TPosition position) { return GetPhyType(position) == Hardware::UB; }
constexpr bool PhyPosIsL1(TPosition position) { return GetPhyType(position) == Hardware::L1; }
constexpr bool PhyPosIsL0C(TPosition position) { return GetPhyType(position) == Hardware::L0C; }

}  // namespace AscendC

namespace belay {

constexpr Space space_of(AscendC::Hardware hardware) {
  return hardware == AscendC::Hardware::GM ? Space::Global
                                           : static_cast<Space>(static_cast<int>(hardware) - 1);
}
// Every use of a tensor asks this, and a table costs less than a jump, both to compile and to run.
struct SpacesOfPositions {
  constexpr SpacesOfPositions() {
    for (int i = 0; i < kCount; ++i) spaces[i] = space_of(AscendC::GetPhyType(AscendC::TPosition(i)));
  }

  static constexpr int kCount = 32;
  Space spaces[kCount] = {};
};
inline constexpr SpacesOfPositions kSpacesOfPositions;

constexpr Space space_of(AscendC::TPosition position) {
  return kSpacesOfPositions.spaces[static_cast<int>(position) % SpacesOfPositions::kCount];
}

// The position that a tensor reports when only its memory was named.
constexpr AscendC::TPosition position_of(Space space) {
  using P = AscendC::TPosition;
  constexpr P kPositions[] = {P::VECCALC, P::A1, P::A2, P::B2, P::CO1, P::C2, P::C2PIPE2GM, P::GM};
  return kPositions[static_cast<int>(space)];
}

}  // namespace belay
