// The terms in which operators that schedule their own reduction describe it.
#pragma once

#include "op_common/atvoss/util/dag.h"

namespace Ops::Base::ReduceOpTmpl {

constexpr int32_t CONST0 = 0, CONST1 = 1, CONST2 = 2, CONST3 = 3, CONST4 = 4, CONST5 = 5, CONST6 = 6,
                  CONST7 = 7, CONST8 = 8, CONST9 = 9, CONST10 = 10;
constexpr int32_t MAX_DIM = 9;

// A pattern is a shape whose merged axes are kept (A) and reduced (R) by turns.
constexpr int32_t PATTERN_RA = 0, PATTERN_AR = 1, PATTERN_ARA = 2, PATTERN_A = 10;

}  // namespace Ops::Base::ReduceOpTmpl

namespace belay::dag {

template <int32_t id, int32_t axes, bool first_is_kept = true>
struct ReducePattern {
  static constexpr int32_t ID = id, Dim = axes;
  static constexpr bool FirstA = first_is_kept, TailA = first_is_kept == (axes % 2 == 1);
};

}  // namespace belay::dag

namespace Ops::Base::ReduceOpTmpl {

namespace __reducePattern {

template <int32_t id>
struct GetPattern {
  using T = belay::dag::ReducePattern<id,
                                      id == PATTERN_A    ? 1
                                      : id == PATTERN_RA ? 2
                                                         : id + 1,
                                      id != PATTERN_RA>;
};

using A = GetPattern<PATTERN_A>::T;
using RA = GetPattern<PATTERN_RA>::T;
using AR = GetPattern<PATTERN_AR>::T;
using ARA = GetPattern<PATTERN_ARA>::T;
using ARAR = GetPattern<3>::T;
using ARARA = GetPattern<4>::T;
using ARARAR = GetPattern<5>::T;
using ARARARA = GetPattern<6>::T;
using ARARARAR = GetPattern<7>::T;
using ARARARARA = GetPattern<8>::T;

}  // namespace __reducePattern

namespace __reduceType {
template <class Stored>
struct GetPromoteType {
  using T = std::conditional_t<belay::is_one_of<Stored, half, bfloat16_t>, float, Stored>;
};
}  // namespace __reduceType

template <bool firstIsA>
constexpr bool IsAxisA(int32_t axis) {
  return firstIsA == (axis % 2 == 0);
}

// Of a tile in UB.
template <int32_t rank>
struct Shape {
  int64_t value[rank] = {};
};

// A tile in global memory, from its innermost axis out.
template <int32_t rank>
struct SliceView {
  uint64_t addr = 0;
  uint64_t axisSize = 0;
  struct {
    uint64_t start = 0, repeat = 1, srcStride = 0, dstStride = 0;
    int32_t idx = 0;
    bool isAxisA = false;
  } axis[rank];
};

// The greatest below `value`, so that folding the rest onto that many leaves something to fold.
constexpr uint64_t FindNearestPower2(uint64_t value) {
  return value <= 2 ? value != 0 : uint64_t{1} << (63 - __builtin_clzll(value - 1));
}

template <class T>
constexpr bool IsB64() {
  return sizeof(T) == sizeof(int64_t);
}

#ifdef __NPU_ARCH__

constexpr uint64_t BLOCK_SIZE = GetUbBlockSize(), VL_LEN = GetVRegSize();

template <HardEvent event>
BELAY_API void SetEvent(HardEvent) {
  const TEventID id = GetTPipePtr()->FetchEventID(event);
  SetFlag<event>(id);
  WaitFlag<event>(id);
}

// What Belay's scheduler hands to a reduction's PadValue: its tiles are dense.
struct NoPadding {};

template <const auto& trait, bool isPadding, class Pattern, class InputT, class T, class S>
BELAY_API void DoPadding(T*, T, const S&, NoPadding) {}

#endif

}  // namespace Ops::Base::ReduceOpTmpl
