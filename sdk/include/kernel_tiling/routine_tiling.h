// The high-level library's tiling as plain structs, for hosts and kernels alike.
#pragma once

#include <cstdint>

#include "kernel_tiling/routine_tiling_fields.h"

namespace AscendC {
namespace tiling {

#define BELAY_FIELD(type, name) type name = 0;
#define BELAY_COUNT_FIELD(name) BELAY_FIELD(uint32_t, name)
#define BELAY_STRUCT(name, FIELDS)         \
  struct name {                            \
    FIELDS(BELAY_COUNT_FIELD, BELAY_FIELD) \
  };
BELAY_FOR_EACH_ROUTINE_TILING(BELAY_STRUCT)
#undef BELAY_STRUCT
#undef BELAY_COUNT_FIELD
#undef BELAY_FIELD

}  // namespace tiling
}  // namespace AscendC
