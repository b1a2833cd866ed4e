// What Xdivy's tiling function tells its kernel.
#pragma once

#include <cstdint>

#include "ascendc/host_api/tiling/template_argument.h"

// Most shapes merge to four axes or fewer, and their kernel does less index arithmetic.
ASCENDC_TPL_ARGS_DECL(Xdivy, ASCENDC_TPL_UINT_DECL(RANK, 1, ASCENDC_TPL_UI_LIST, 4, 8));
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_UINT_SEL(RANK, ASCENDC_TPL_UI_LIST, 4, 8)));

namespace Xdivy {

constexpr int kInputs = 2;
constexpr int kBuffersPerQueue = 2;
constexpr int kCopyAxes = 5;  // What one NdDma copy can walk.

// Axes are listed from the innermost out. A tile is `splitLength` steps of the split axis, with all of the
// axes inside it, so it is one contiguous piece of y.
template <int kRank>
struct Tiling {
  int64_t lengths[kRank];
  int64_t strides[kInputs][kRank];  // Zero where an input is broadcast.
  int64_t splitAxis;
  int64_t splitLength;
  int64_t tiles;
  int64_t bufferBytes;
};

}  // namespace Xdivy
