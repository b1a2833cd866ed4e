#pragma once

#include "belay/instructions/debug.h"
#include "cce/language.h"

BELAY_API void asc_time_stamp([[maybe_unused]] uint32_t desc_id) {
#ifdef ASCENDC_TIME_STAMP_ON
  const belay::Call call("asc_time_stamp");
  belay::print_time_stamp(call, desc_id, belay::system_cycle(call));
#endif
}

// Marks for the vendor's profiler, which change no result.
inline void asc_prof_start() {}
inline void asc_prof_stop() {}
template <pipe_t, uint16_t>
inline void asc_mark_stamp() {}
template <pipe_t>
inline void asc_mark_stamp(uint16_t) {}
#define TRACE_START(...)
#define TRACE_STOP(...)
