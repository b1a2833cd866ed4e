// Votes, shuffles and reductions among the active threads of a warp.
#pragma once

#include "belay/instructions/simt/scalars.h"
#include "belay/instructions/simt/warp.h"
#include "cce/language.h"

// The C++ interface has the same functions under other names.
#define BELAY_WARP_FUNCTIONS(ballot, active_mask, any, all, shfl, shfl_up, shfl_down, shfl_xor, add, max, \
                             min)                                                                         \
  inline uint32_t ballot(int32_t predicate, belay::simt::Place place = {}) {                              \
    return *belay::simt::meet_warp<belay::simt::count_votes>(predicate, place);                           \
  }                                                                                                       \
  inline uint32_t active_mask(belay::simt::Place place = {}) { return ballot(1, place); }                 \
  inline int32_t any(int32_t predicate, belay::simt::Place place = {}) {                                  \
    return ballot(predicate, place) != 0;                                                                 \
  }                                                                                                       \
  inline int32_t all(int32_t predicate, belay::simt::Place place = {}) {                                  \
    return ballot(!predicate, place) == 0;                                                                \
  }                                                                                                       \
  template <class T>                                                                                      \
  T shfl(T var, int32_t src_lane, int32_t width = warpSize, belay::simt::Place place = {}) {              \
    using namespace belay::simt;                                                                          \
    return shuffle(var, first_lane(width) + (src_lane & (width - 1)), 0, warpSize, place);                \
  }                                                                                                       \
  template <class T>                                                                                      \
  T shfl_up(T var, uint32_t delta, int32_t width = warpSize, belay::simt::Place place = {}) {             \
    using namespace belay::simt;                                                                          \
    return shuffle(var, int64_t{lane()} - delta, first_lane(width), width, place);                        \
  }                                                                                                       \
  template <class T>                                                                                      \
  T shfl_down(T var, uint32_t delta, int32_t width = warpSize, belay::simt::Place place = {}) {           \
    using namespace belay::simt;                                                                          \
    return shuffle(var, int64_t{lane()} + delta, first_lane(width), width, place);                        \
  }                                                                                                       \
  template <class T>                                                                                      \
  T shfl_xor(T var, int32_t lane_mask, int32_t width = warpSize, belay::simt::Place place = {}) {         \
    using namespace belay::simt;                                                                          \
    return shuffle(var, lane() ^ lane_mask, 0, first_lane(width) + width, place);                         \
  }                                                                                                       \
  template <class T>                                                                                      \
  T add(T val, belay::simt::Place place = {}) {                                                           \
    return belay::simt::reduce_warp<T, belay::simt::sum_of<T>>(val, place);                               \
  }                                                                                                       \
  template <class T>                                                                                      \
  T max(T val, belay::simt::Place place = {}) {                                                           \
    return belay::simt::reduce_warp<T, belay::simt::larger<T>>(val, place);                               \
  }                                                                                                       \
  template <class T>                                                                                      \
  T min(T val, belay::simt::Place place = {}) {                                                           \
    return belay::simt::reduce_warp<T, belay::simt::smaller<T>>(val, place);                              \
  }

BELAY_WARP_FUNCTIONS(asc_ballot, asc_activemask, asc_any, asc_all, asc_shfl, asc_shfl_up, asc_shfl_down,
                     asc_shfl_xor, asc_reduce_add, asc_reduce_max, asc_reduce_min)
