// The algorithms among which the 950's routines let a program choose. Belay has one for each function, which
// is good over the whole range of a float.
#pragma once

#include <cstdint>

namespace AscendC {

enum class AtanAlgo { TAYLOR_EXPANSION, POLYNOMIAL_APPROXIMATION };
enum class CosAlgo { POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION };
enum class SinAlgo { POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION };
enum class ErfAlgo { PADE_APPROXIMATION, SUBSECTION_POLYNOMIAL_APPROXIMATION };
enum class TanhAlgo { INTRINSIC, SUBSECTION_COMPENSATION };
enum class PowerAlgo { INTRINSIC, DOUBLE_FLOAT_TECH };
enum class FmodAlgo { NORMAL, ITERATION_COMPENSATION };

#define BELAY_ALGORITHM_CONFIG(Name, default_name) \
  struct Name##Config {                            \
    Name##Algo algo = {};                          \
  };                                               \
  constexpr Name##Config default_name = {};

BELAY_ALGORITHM_CONFIG(Atan, defaultAtanConfig)
BELAY_ALGORITHM_CONFIG(Cos, defaultCosConfig)
BELAY_ALGORITHM_CONFIG(Sin, defaultSinConfig)
BELAY_ALGORITHM_CONFIG(Erf, defaultErfConfig)
BELAY_ALGORITHM_CONFIG(Tanh, DEFAULT_TANH_CONFIG)
BELAY_ALGORITHM_CONFIG(Power, defaultPowerConfig)

#undef BELAY_ALGORITHM_CONFIG

constexpr uint32_t FMOD_ITERATION_NUM_MAX = 11;

struct FmodConfig {
  FmodAlgo algo = FmodAlgo::NORMAL;
  uint32_t iterationNum = FMOD_ITERATION_NUM_MAX;
};
constexpr FmodConfig DEFAULT_FMOD_CONFIG = {};

}  // namespace AscendC
