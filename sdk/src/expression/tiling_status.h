#pragma once

#include "op_common/log/log.h"
#include "support/error.h"

namespace belay::dag {

// Logs what `tile` throws as the operator's error.
template <class Body>
ge::graphStatus status_of(LogText source, const Body& tile) {
  try {
    tile();
    return ge::GRAPH_SUCCESS;
  } catch (const Error& error) {
    OP_LOGE(source, "%s", error.what());
    return ge::GRAPH_FAILED;
  }
}

}  // namespace belay::dag
