#include "numerics/formula.h"

#include <algorithm>
#include <memory>

#include "numerics/loop_body.h"

namespace belay {

Formula::Value Formula::apply(const Loop& loop, ElementType result, Value a, Value b, Value c) {
  is_valid_ &= static_cast<bool>(loop);
  Step& step = steps_[step_count_];
  std::construct_at(&step.loop, loop);
  std::ranges::copy(std::array{a.slot, b.slot, c.slot}, step.sources);
  return {static_cast<uint8_t>(kMaxInputs + step_count_++), result};
}

void Formula::operator()(size_t count, std::byte* destination, const Source (&inputs)[kMaxInputs]) const {
  if (is_single_loop()) {
    return with_single_loop(
        inputs, [&](const Loop& loop, const auto& sources) { loop.run(count, destination, sources); });
  }
  alignas(64) std::byte results[kMaxSteps - 1][kChunkLanes * sizeof(double)];
  const auto is_wide = [](const Step& step) { return step.loop.result_bits() > 8 * sizeof(double); };
  const size_t chunk = std::any_of(steps_, steps_ + step_count_, is_wide) ? kChunkLanes / 2 : kChunkLanes;
  for (size_t done = 0; done < count; done += chunk) {
    for (unsigned i = 0; i < step_count_; ++i) {
      const Step& step = steps_[i];
      const auto source = [&](unsigned which) {
        const unsigned slot = step.sources[which];
        return slot < kMaxInputs ? inputs[slot].from(done, step.loop.source_bits(which))
                                 : Source(results[slot - kMaxInputs]);
      };
      std::byte* result = i + 1 < step_count_ ? results[i] : destination + done * step.loop.result_bits() / 8;
      step.loop(std::min(chunk, count - done), result, source(0), source(1), source(2));
    }
  }
}

}  // namespace belay
