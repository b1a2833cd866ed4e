#pragma once

#include "op_common/atvoss/reduce/reduce_tiling_data.h"
#include "op_common/atvoss/reduce/reduce_tiling_key_decl.h"
#include "op_common/atvoss/reduce/reduce_util.h"
#include "op_common/atvoss/util/tiling.h"

namespace Ops::Base {

// UB that the card's scheduler keeps for partial results.
constexpr uint64_t CACHE_BUF_SIZE = 16 * 1024;
constexpr uint64_t BASIC_BLOCK = 64 * 1024;  // Guess: the largest tile.
constexpr uint64_t WORKSPACE_SIZE = 16 * 1024 * 1024;

struct ReduceOpCompileInfo {
  uint64_t vectorCoreNum = 0;
  uint64_t ubSize = 0;
  uint64_t cacheLineSize = 0;
  uint64_t ubBlockSize = 0;
  uint64_t vRegSize = 0;
};

struct ReduceOpInputParam {
  ge::DataType inputDtype = ge::DT_UNDEFINED;
  std::vector<int64_t> shape;
  std::vector<int64_t> axes;
  std::vector<int64_t> dimStrides;               // Empty for dense inputs.
  ge::DataType promoteDtpye = ge::DT_UNDEFINED;  // So spelt.
  uint64_t reservedSize = 0;                     // Bytes of UB.
};

// These two are for operators that tile their own reduction: where a cache line ends, and where a tile does.
struct CacheLineBlock {
  int32_t axis = -1;
  uint64_t size = 1, cacheLineStep = 1, cacheLineOuter = 1, aSize = 1, rSize = 1;
};

struct ReduceTilingUnit {
  int32_t idx = -1;
  uint64_t inner = 1, outer = 1, step = 1;
};

struct ReduceTilingKey {
  uint32_t patternID = 0;
  uint32_t loopARCount = 0;
  uint32_t loopInnerARCount = 0;
  bool isContiguous = true;
  bool batchInvariant = false;
};

namespace ReduceOpTmpl {

ge::graphStatus GetInputShape(gert::TilingContext* context, int32_t idx, std::vector<int64_t>& shape);
ge::graphStatus GetInputDtype(gert::TilingContext* context, int32_t idx, ge::DataType& dtype);
ge::graphStatus GetInputParam(gert::TilingContext* context, ReduceOpInputParam& opInput, int32_t inputIdx);
// With the axes that input `axesIdx` holds.
ge::graphStatus GetInputParam(gert::TilingContext* context, ReduceOpInputParam& opInput, int32_t inputIdx,
                              int32_t axesIdx, int32_t outIdx, const ReduceTilingKey& key = {});

template <class T>
std::string VectorToString(const T* values, size_t count) {
  std::string text;
  for (size_t i = 0; i < count; ++i) text += (i == 0 ? "" : ", ") + std::to_string(values[i]);
  return "[" + text + "]";
}

template <class T>
std::string VectorToString(const std::vector<T>& values) {
  return VectorToString(values.data(), values.size());
}

}  // namespace ReduceOpTmpl

using ReduceOpTmpl::VectorToString;

}  // namespace Ops::Base

namespace belay::dag {

ge::graphStatus tile_reduction(gert::TilingContext* context, bool is_fusible,
                               const Ops::Base::ReduceOpInputParam& input, Ops::Base::ReduceTilingKey& key,
                               Ops::Base::ReduceOpTilingData* tiling);

}  // namespace belay::dag

namespace Ops::Base {

// Without `tiling`, it fills the context's tiling data.
template <class Dag>
ge::graphStatus Tiling4ReduceOp(gert::TilingContext* context, const ReduceOpInputParam& opInput,
                                ReduceTilingKey& key, const ReduceOpCompileInfo* = nullptr,
                                ReduceOpTilingData* tiling = nullptr) {
  return belay::dag::tile_reduction(context, Dag::kIsFusible, opInput, key,
                                    tiling ? tiling : context->GetTilingData<ReduceOpTilingData>());
}

}  // namespace Ops::Base
