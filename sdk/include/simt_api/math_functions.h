// The mathematics of SIMT threads: the C library's, and what that lacks.
#pragma once

#include <math.h>
#include <stdlib.h>

#include "simt_api/math_constants.h"
#include "simt_api/special_functions.h"

// Not templates, which `using namespace std` would make ambiguous.
#define BELAY_EXTREMES(T)                                      \
  inline T max(T x, T y) { return belay::simt::larger(x, y); } \
  inline T min(T x, T y) { return belay::simt::smaller(x, y); }
#define BELAY_INTEGER_EXTREMES(T) BELAY_EXTREMES(T) BELAY_EXTREMES(unsigned T)
BELAY_INTEGER_EXTREMES(char)
BELAY_INTEGER_EXTREMES(short)
BELAY_INTEGER_EXTREMES(int)
BELAY_INTEGER_EXTREMES(long)
BELAY_INTEGER_EXTREMES(long long)
BELAY_EXTREMES(float)

inline unsigned umax(unsigned x, unsigned y) { return max(x, y); }
inline unsigned umin(unsigned x, unsigned y) { return min(x, y); }
inline long long llmax(long long x, long long y) { return max(x, y); }
inline long long llmin(long long x, long long y) { return min(x, y); }
inline unsigned long long ullmax(unsigned long long x, unsigned long long y) { return max(x, y); }
inline unsigned long long ullmin(unsigned long long x, unsigned long long y) { return min(x, y); }
