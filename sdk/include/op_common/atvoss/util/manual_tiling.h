// Tiling for operators that write their own kernel, and describe its buffers in place of a graph.
#pragma once

#include <map>
#include <vector>

#include "exe_graph/runtime/shape.h"
#include "graph/ge_error_codes.h"

namespace Ops::Base {

constexpr int64_t BITS_NUM = 8;
// Operators add their own key, times this, to the inner one.
constexpr uint64_t OP_KEY_OFFSET = 100'000'000'000'000;
constexpr uint64_t BROADCAST_OP_KEY_OFFSET = OP_KEY_OFFSET;

enum class BITS_SIZE { BITS1_SIZE = 1, BITS8_SIZE = 8, BITS16_SIZE = 16, BITS32_SIZE = 32, BITS64_SIZE = 64 };
using BROADCAST_BITS_SIZE = BITS_SIZE;

// The lists have an entry for each of the card's schedules. Belay uses the first.
struct ComputeParams {
  int64_t maxDtypeBits = 0;
  int64_t minDtypeBits = 0;
  std::vector<int64_t> extraSize;      // Bytes of UB to keep free.
  std::vector<int64_t> bufferDivisor;  // Bits that all buffers together take for each element.
};
using BroadcastComputeParams = ComputeParams;

struct ElewiseTilingParams {
  gert::Shape shape;
  std::map<uint64_t, ComputeParams> computeMap;
  int64_t coreNum = 0;
  int64_t ubSize = 0;
};

// "Former" is every block or tile but the last, which is the "tail".
struct ElewiseTilingData {
  int64_t dim0;
  int64_t blockNum;
  int64_t blockFormer;  // Elements.
  int64_t ubFormer;
  int64_t ubLoopOfFormerBlock, ubLoopOfTailBlock;
  int64_t ubTailOfFormerBlock, ubTailOfTailBlock;
  int64_t elemNum;  // What a buffer holds.
  uint64_t innerKey;
};

ge::graphStatus ElewiseTiling(const ElewiseTilingParams& params, ElewiseTilingData& data);

struct BroadcastTilingParams {
  std::vector<gert::Shape> inShape;
  gert::Shape outShape;
  std::map<uint64_t, ComputeParams> computeMap;
  int64_t coreNum = 0;
  int64_t ubSize = 0;
  bool preferMultiCore = false;
};

struct BroadcastTilingData {
  // Of each input and then the output, from the outermost of `shapeLen` merged axes in.
  std::vector<std::vector<int64_t>> dims, strides;
  int64_t shapeLen;
  // The split axis is cut into `ubOuter` pieces.
  int64_t ubSplitAxis, ubOuter, ubFormer, ubTail;
  int64_t dimProductBeforeUbInner;  // Tiles in all.
  int64_t blockNum;
  int64_t blockFormer, blockTail;  // Tiles.
  int64_t elemNum;
  uint64_t innerKey;
};

ge::graphStatus BroadcastTiling(const BroadcastTilingParams& params, BroadcastTilingData& data);

}  // namespace Ops::Base
