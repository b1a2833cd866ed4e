#pragma once

#include "atvoss/broadcast/broadcast_sch.h"
#include "graphs.h"

namespace elementwise {

template <template <class> class Operation>
__aicore__ inline void RunBinary(GM_ADDR x1, GM_ADDR x2, GM_ADDR y, GM_ADDR tiling) {
  BroadcastSch<1, BinaryGraph<Operation, DTYPE_X1, DTYPE_X2, DTYPE_Y>>(tiling).Process(x1, x2, y);
}

}  // namespace elementwise
