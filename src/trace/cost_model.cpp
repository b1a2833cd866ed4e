#include "trace/cost_model.h"

#include <algorithm>

#include "belay/support/arithmetic.h"

namespace belay {
namespace {

constexpr uint64_t kChipBytesPerCycle = 1000;  // 1.8 TB/s.
constexpr uint64_t kMostGlobalBytesPerCycle = 64;
constexpr uint64_t kLocalBytesPerCycle = kRepeatBytes;
constexpr uint64_t kMultiplyAddsPerCycle = 16 * 16 * 16;
constexpr Cycles kGlobalStartCycles = 100;
constexpr Cycles kLocalStartCycles = 10;

}  // namespace

uint64_t touched_bytes(const Footprint& footprint) {
  if (!footprint.is_masked()) return footprint.length;
  uint64_t total = 0;
  footprint.for_each_range([&](int64_t, uint64_t bytes, uint64_t) { total += bytes; });
  return total;
}

CostModel::CostModel(const Launch& launch) {
  const uint64_t running =
      uint64_t{std::min(launch.grid.blocks, launch.block_capacity())} * launch.cores_per_block();
  global_bytes_per_cycle_ = std::min(kMostGlobalBytesPerCycle, kChipBytesPerCycle / running);
}

Cycles CostModel::duration(const Instruction& instruction) const {
  uint64_t global = 0, local = 0;
  for (const Operand& operand : instruction) {
    uint64_t& longest = operand.region.space == Space::Global ? global : local;
    longest = std::max(longest, operand.footprint.length);
  }
  const Cycles product = ceil_div(instruction.multiply_adds, kMultiplyAddsPerCycle);
  if (global > 0) return kGlobalStartCycles + std::max(product, ceil_div(global, global_bytes_per_cycle_));
  return kLocalStartCycles + (product > 0 ? product : ceil_div(local, kLocalBytesPerCycle));
}

}  // namespace belay
