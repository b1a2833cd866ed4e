#pragma once

#include "exe_graph/runtime/shape.h"
#include "graph/types.h"

namespace belay {

inline ge::Format primary_format(ge::Format format) {
  return static_cast<ge::Format>(ge::GetPrimaryFormat(static_cast<int32_t>(format)));
}

// True if the format only names the axes of an ordinary array.
inline bool is_plain(ge::Format format) {
  switch (primary_format(format)) {
    case ge::FORMAT_ND:
    case ge::FORMAT_NC:
    case ge::FORMAT_CN:
    case ge::FORMAT_NCL:
    case ge::FORMAT_NCHW:
    case ge::FORMAT_NHWC:
    case ge::FORMAT_CHWN:
    case ge::FORMAT_HWCN:
    case ge::FORMAT_NCDHW:
    case ge::FORMAT_NDHWC:
    case ge::FORMAT_DHWCN:
    case ge::FORMAT_DHWNC:
      return true;
    default:
      return false;
  }
}

// The plain layout whose axes a blocked format's logical shape has. A plain format is its own.
ge::Format origin_format(ge::Format format);

// The shape in memory. A shape whose rank is not that of the origin format is taken to be blocked already.
gert::Shape blocked_shape(const gert::Shape& shape, ge::Format format, ge::DataType dtype);

}  // namespace belay
