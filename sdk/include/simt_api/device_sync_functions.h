// Barriers and fences for SIMT threads.
#pragma once

#include "cce/language.h"

// Threads that have returned count as having arrived.
BELAY_API void asc_syncthreads() { belay::simt::meet_group("asc_syncthreads", belay::simt::kMostThreads); }

inline void asc_threadfence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

// A warp runs in step on the card, so programs use this fence to pass data between its threads.
inline void asc_threadfence_block(belay::simt::Place place = {}) { belay::simt::meet_warp(0, place); }
