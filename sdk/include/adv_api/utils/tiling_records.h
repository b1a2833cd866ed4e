// The high-level library's tiling as members of tiling data that is declared by macros.
#pragma once

#include "kernel_tiling/routine_tiling.h"
#include "register/tilingdata_base.h"

namespace optiling {

// A record holds its fields as the plain struct does, so the tiling functions need only take that.
#define BELAY_COUNT_FIELD(name) TILING_DATA_FIELD_DEF(uint32_t, name)
#define BELAY_RECORD(name, FIELDS)                                                  \
  BEGIN_TILING_DATA_DEF(name)                                                       \
  FIELDS(BELAY_COUNT_FIELD, TILING_DATA_FIELD_DEF)                                  \
  operator AscendC::tiling::name&() { return *field_at<AscendC::tiling::name>(0); } \
  END_TILING_DATA_DEF
BELAY_FOR_EACH_ROUTINE_TILING(BELAY_RECORD)
#undef BELAY_RECORD
#undef BELAY_COUNT_FIELD

}  // namespace optiling
