#pragma once

#include "op_common/atvoss/broadcast/broadcast_base_struct.h"
#include "op_common/atvoss/util/tiling.h"

namespace belay::dag {

class BroadcastTiler : public Scalars {
 public:
  BroadcastTiler(gert::TilingContext* context, GraphFacts graph) : context_(context), graph_(graph) {}

  // In place of the context's.
  void SetOpInputStorageShapes(const std::vector<gert::Shape>& shapes) { shapes_ = shapes; }

  // Sets the tiling data and the number of blocks. Callers may ask for UB to be kept free: most always is.
  ge::graphStatus DoTiling(int64_t extraSize = 0, int64_t extraBufferNum = 0, bool onlyInUb = false);

  uint64_t GetSchMode() const { return 1; }

 private:
  gert::TilingContext* context_;
  GraphFacts graph_;
  std::vector<gert::Shape> shapes_;
};

}  // namespace belay::dag

namespace Ops::Base {

struct BroadcastCompileInfo {
  bool isAscendC = false;
  uint64_t coreNum = 0;
  uint64_t ubSize = 0;
};

// Which of the card's schedules an operator allows.
enum class BROADCAST_KERNEL_TYPE : uint32_t { KERNEL_TYPE_NDDMA, KERNEL_TYPE_UB_BROADCAST, KERNEL_TYPE_BOTH };

template <class Dag>
class BroadcastBaseTiling : public belay::dag::BroadcastTiler {
 public:
  explicit BroadcastBaseTiling(gert::TilingContext* context, uint32_t /*kernelType*/ = 0)
      : BroadcastTiler(context, belay::dag::kFactsOf<Dag>) {}
};

}  // namespace Ops::Base
