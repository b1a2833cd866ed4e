// y = x1 + x2, where x2 has x1's shape or one element. The attribute `bug` plants a bug.
#pragma once

#include <cstdint>

enum Bug : int64_t {
  kNone,
  // In the host's code.
  kShapeFromSecondInput,
  kTilesRoundedDown,
  kLengthInSixteenBits,
  kDividesByRank,
  kTileTooLarge,
  kBroadcastNotNoticed,
  kWorkspaceTooSmall,
  // In the kernel.
  kTailInWholeBlocks,
  kTailCopiesWholeTile,
  kEveryCoreWritesAll,
  kNoWaitForCopyIn,
  kNoWaitBeforeReuse,
  kFlagNeverSet,
  kInfinityClamped,
  kOverwritesInput,
};

struct PlantedTiling {
  int64_t bug;
  int64_t length;
  int64_t tileLength;
  int64_t tiles;
  int64_t secondIsScalar;
};
