// Functions of floats that the C library lacks. Newer ones have a few, to which these templates give way.
#pragma once

#include "belay/instructions/simt/scalars.h"

#define BELAY_FLOAT_FUNCTION(name, parameters, result) \
  template <class = void>                              \
  float name parameters {                              \
    return static_cast<float>(result);                 \
  }

BELAY_FLOAT_FUNCTION(fdividef, (float x, float y), x / y)
BELAY_FLOAT_FUNCTION(rsqrtf, (float x), 1 / __builtin_sqrtf(x))
BELAY_FLOAT_FUNCTION(rcbrtf, (float x), 1 / __builtin_cbrt(x))
BELAY_FLOAT_FUNCTION(rhypotf, (float x, float y), 1 / __builtin_hypot(x, y))
BELAY_FLOAT_FUNCTION(sinpif, (float x), belay::simt::sin_pi(x))
BELAY_FLOAT_FUNCTION(cospif, (float x), belay::simt::cos_pi(x))
BELAY_FLOAT_FUNCTION(tanpif, (float x), belay::simt::sin_pi(x) / belay::simt::cos_pi(x))
BELAY_FLOAT_FUNCTION(erfinvf, (float x), belay::simt::inverse_erf(x))
BELAY_FLOAT_FUNCTION(erfcinvf, (float x), belay::simt::inverse_erfc(x))
BELAY_FLOAT_FUNCTION(erfcxf, (float x), belay::simt::scaled_erfc(x))
BELAY_FLOAT_FUNCTION(normcdff, (float x), __builtin_erfc(-x / __builtin_sqrt(2)) / 2)
BELAY_FLOAT_FUNCTION(normcdfinvf, (float x), -__builtin_sqrt(2) * belay::simt::inverse_erfc(2.0 * x))
BELAY_FLOAT_FUNCTION(cyl_bessel_i0f, (float x), belay::simt::bessel_i(0, x))
BELAY_FLOAT_FUNCTION(cyl_bessel_i1f, (float x), belay::simt::bessel_i(1, x))
BELAY_FLOAT_FUNCTION(norm4df, (float a, float b, float c, float d),
                     __builtin_hypot(__builtin_hypot(a, b), __builtin_hypot(c, d)))
BELAY_FLOAT_FUNCTION(norm3df, (float a, float b, float c), norm4df(a, b, c, 0))
BELAY_FLOAT_FUNCTION(rnorm4df, (float a, float b, float c, float d), 1 / norm4df(a, b, c, d))
BELAY_FLOAT_FUNCTION(rnorm3df, (float a, float b, float c), 1 / norm3df(a, b, c))

inline float normf(int n, const float* a) {
  double length = 0;
  for (int i = 0; i < n; ++i) length = __builtin_hypot(length, a[i]);
  return static_cast<float>(length);
}
inline float rnormf(int n, const float* a) { return 1 / normf(n, a); }

inline void sincospif(float x, float* s, float* c) {
  *s = sinpif(x);
  *c = cospif(x);
}
