#pragma once

#include "op_common/atvoss/elewise/elewise_base_struct.h"
#include "op_common/atvoss/util/tiling.h"

namespace Ops::Base {

struct ElewiseCompileInfo {
  uint64_t coreNum = 0;
  uint64_t ubSize = 0;
};

inline bool IsSameElewiseShape(const gert::Shape& a, const gert::Shape& b) {
  return EnsureNotScalar(a) == EnsureNotScalar(b);
}

// Callers may ask for UB and buffers to be kept free. Most of UB always is.
class ElewiseBaseTiling : public belay::dag::Scalars {
 public:
  explicit ElewiseBaseTiling(gert::TilingContext* context) : context_(context) {}

  template <class Dag, bool checkShape = true>
  ge::graphStatus DoTiling(EleBaseTilingData& tiling, int64_t /*extraSize*/ = 0,
                           int64_t /*extraBufferNum*/ = 0) {
    return Tile({checkShape ? Dag::kInputs : 0, belay::dag::kFactsOf<Dag>.block_elements}, 1, &tiling);
  }

  // For a graph on the bytes of 4-bit tensors.
  template <class Dag>
  ge::graphStatus DoTiling4Bits(EleBaseTilingData& tiling, int64_t /*extraSize*/ = 0,
                                int64_t /*extraBufferNum*/ = 0) {
    return Tile(belay::dag::kFactsOf<Dag>, 2, &tiling);
  }

  // Makes the context's tiling data an EleBaseTilingData32B.
  template <class Dag>
  ge::graphStatus DoTiling32B(int64_t /*extraSize*/ = 0, int64_t /*extraBufferNum*/ = 0) {
    auto* tiling = context_->GetTilingData<EleBaseTilingData32B>();
    if (tiling != nullptr) move_scalars_to(tiling->scalarData);
    return Tile(belay::dag::kFactsOf<Dag>, 1, tiling);
  }

  int64_t GetBlockDim() const { return blocks_; }

 private:
  ge::graphStatus Tile(belay::dag::GraphFacts graph, int64_t packing, EleBaseTilingData* tiling);

  gert::TilingContext* context_;
  int64_t blocks_ = 1;
};

}  // namespace Ops::Base
