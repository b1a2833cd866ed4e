// Barriers and fences for SIMT threads.
#pragma once

#include "cce/language.h"

// Threads that have returned count as having arrived.
inline void asc_syncthreads() { belay::simt::belay_simt_wait(belay::simt::Wait::Block, 0, nullptr); }

inline void asc_threadfence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

// A warp runs in step on the card, so programs use this fence to pass data between its threads.
inline void asc_threadfence_block(belay::simt::Place place = {}) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  belay::simt::meet_warp(0, place);
}
