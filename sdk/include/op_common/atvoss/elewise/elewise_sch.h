// Runs a graph on tensors of one shape.
#pragma once

#include "op_common/atvoss/elewise/elewise_base_struct.h"
#include "op_common/atvoss/util/scheduler.h"

namespace Ops::Base {

template <uint64_t schMode, class Dag>
class ElementwiseSch : public belay::dag::Scheduler<Dag> {
 public:
  explicit ElementwiseSch(const EleBaseTilingData* tiling, AscendC::TPipe* pipe = GetTPipePtr())
      : pipe_(pipe) {
    space_.rank = 1;
    space_.axes[0].length = tiling->dim0;
    for (int64_t& stride : space_.axes[0].strides) stride = 1;
  }

  // The inputs, then the outputs.
  template <class... Address>
  void Init(Address... addresses) {
    this->attach(pipe_, 0, addresses...);
  }

  void Process() { this->map(space_); }

 private:
  AscendC::TPipe* pipe_;
  belay::GraphAxes space_;
};

template <uint64_t schMode, class Dag>
using ElementwiseSch16B = ElementwiseSch<schMode, Dag>;

template <class Tiling, uint64_t schMode, class Dag>
class ElementwiseSchWithScalar : public ElementwiseSch<schMode, Dag> {
 public:
  explicit ElementwiseSchWithScalar(const Tiling* tiling) : ElementwiseSch<schMode, Dag>(tiling) {
    this->set_scalars(tiling->scalarData);
  }
};

}  // namespace Ops::Base
