// Printing from a kernel.
#pragma once

#include "basic_api/tensor.h"
#include "utils/debug/asc_assert.h"
#include "utils/debug/asc_dump.h"
#include "utils/debug/asc_printf.h"
#include "utils/debug/asc_time.h"

namespace AscendC {

template <class T, template <class> class Tensor>
BELAY_API void DumpTensor(const Tensor<T>& tensor, uint32_t desc, uint32_t dumpSize,
                          const ShapeInfo& shape = {}) {
  if (belay::kDumps)
    belay::dump("DumpTensor", belay::region_of(tensor), belay::element_type_of<PrimT<T>>, desc, dumpSize,
                shape.shape, shape.shapeDim);
}

template <class T, template <class> class Tensor>
BELAY_API void DumpAccChkPoint(const Tensor<T>& tensor, uint32_t index, uint32_t countOff,
                               uint32_t dumpSize) {
  if (belay::kDumps)
    belay::dump("DumpAccChkPoint", belay::region_of(tensor[countOff]), belay::element_type_of<PrimT<T>>,
                index, dumpSize);
}

// The card prints through a buffer in global memory. Here none is needed.
inline void InitDump(bool, uint8_t*, uint32_t) {}

BELAY_API void PrintTimeStamp(uint32_t descId) { asc_time_stamp(descId); }

inline void MetricsProfStart() {}
inline void MetricsProfStop() {}
template <pipe_t, uint16_t>
inline void MarkStamp() {}
template <pipe_t>
inline void MarkStamp(uint16_t) {}

}  // namespace AscendC
