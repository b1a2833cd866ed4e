#pragma once

#include "device/issue.h"
#include "kernel_operator.h"
#include "support/run_kernel.h"

namespace belay::testing {

template <class T>
AscendC::GlobalTensor<T> global(T* data) {
  AscendC::GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(data);
  return tensor;
}

// The plainest instructions, so that the device is tested apart from the instruction families.
template <class To, class From>
BELAY_API void copy(Pipe pipe, const To& to, const From& from, uint64_t bytes) {
  issue_copy("copy", pipe, writes("to", region_of(to), Footprint::dense(bytes)),
             reads("from", region_of(from), Footprint::dense(bytes)));
}

BELAY_API void increment(const AscendC::LocalTensor<int32_t>& to, const AscendC::LocalTensor<int32_t>& from,
                         uint32_t count) {
  const Footprint all = Footprint::dense(count * sizeof(int32_t));
  issue("increment", Pipe::V, count, {writes("to", region_of(to), all), reads("from", region_of(from), all)},
        [count](Operands operands) {
          for (uint32_t i = 0; i < count; ++i)
            operands[0].data<int32_t>()[i] = operands[1].data<int32_t>()[i] + 1;
        });
}

template <AscendC::HardEvent event>
BELAY_API void order() {
  AscendC::SetFlag<event>(EVENT_ID0);
  AscendC::WaitFlag<event>(EVENT_ID0);
}

}  // namespace belay::testing
