#pragma once

#include <cstdint>

namespace belay {

// Belay's softmax takes all rows in one piece.
template <class Tiling>
constexpr Tiling softmax_tiling(uint32_t rows, uint32_t columns, uint32_t statistic_bytes) {
  Tiling tiling;
  tiling.srcM = tiling.outMaxM = tiling.splitM = tiling.reduceM = rows;
  tiling.srcK = tiling.splitK = columns;
  tiling.srcSize = tiling.splitSize = rows * columns;
  tiling.outMaxK = tiling.reduceK = statistic_bytes == 0 ? 0 : 32 / statistic_bytes;
  tiling.outMaxSize = tiling.reduceSize = rows * tiling.reduceK;
  tiling.rangeM = 1;
  return tiling;
}

}  // namespace belay
