// What the three schedulers' tiling shares.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "graph/utils/type_utils.h"
#include "op_common/atvoss/util/dag.h"
#include "op_common/atvoss/util/manual_tiling.h"
#include "op_common/op_host/tiling_base_util.h"
#include "op_common/op_host/util/const_util.h"
#include "op_common/op_host/util/math_util.h"
#include "register/op_impl_registry.h"
#include "register/tilingdata_base.h"

namespace belay::dag {

// What tiling needs of a graph. It often sees one of other types than the kernel's, so the kernel sizes
// tiles.
struct GraphFacts {
  uint32_t inputs;
  int64_t block_elements;  // The fewest that repay a block. One block of a fused graph uses every thread.
};
template <class Dag>
constexpr GraphFacts kFactsOf = {Dag::kInputs, Dag::kIsFusible ? INT64_MAX : 4 * Dag::kRoom};

// The values of a graph's Placeholder::Var, which may be set before tiling or after.
class Scalars {
 public:
  template <class T>
  void SetScalar(T value) {
    if (count_ < kMaxGraphScalars) (tiled_ ? tiled_ : values_)[count_++] = raw_bits(value);
  }

 protected:
  void move_scalars_to(uint64_t* tiled) { std::copy_n(values_, kMaxGraphScalars, tiled_ = tiled); }

 private:
  uint64_t values_[kMaxGraphScalars] = {};
  uint64_t* tiled_ = nullptr;
  unsigned count_ = 0;
};

}  // namespace belay::dag
