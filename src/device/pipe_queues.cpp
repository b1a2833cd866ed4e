#include "device/pipe_queues.h"

#include <algorithm>
#include <vector>

#include "device/core.h"

namespace belay {

void PipeQueues::hold(Pipe pipe, std::function<void()> action, Wait wait) {
  if (wait.ready) wait.call.core->settle();
  queues_[static_cast<int>(pipe)].push_back({std::move(action), std::move(wait)});
  stalled_ |= 1U << static_cast<int>(pipe);
}

void PipeQueues::hold(Pipe pipe, std::function<void()> action) {
  hold(pipe, std::move(action), {Call(nullptr, nullptr, nullptr)});
}

void PipeQueues::hold(const Instruction& instruction, std::function<void(Operands)> body) {
  std::vector<Operand> operands(instruction.begin(), instruction.end());
  std::vector<std::vector<int64_t>> offsets;
  for (Operand& operand : operands) {
    // The scalar pipe may free the buffer before this runs, and rightly so.
    operand.region.buffer = nullptr;
    const Footprint& footprint = operand.footprint;
    const uint64_t runs = footprint.offsets ? (footprint.length + footprint.run - 1) / footprint.run : 0;
    offsets.emplace_back(footprint.offsets, footprint.offsets + runs);
  }
  hold(instruction.pipe, [held = instruction, operands = std::move(operands), offsets = std::move(offsets),
                          body = std::move(body)]() mutable {
    for (size_t i = 0; i < operands.size(); ++i) {
      if (!offsets[i].empty()) operands[i].footprint.offsets = offsets[i].data();
    }
    held.operands = operands.data();
    if (held.call.core->admit(held)) body(operands);
  });
}

bool PipeQueues::can_advance() const {
  return any_stalled() && std::ranges::any_of(queues_, [](const auto& queue) {
           return !queue.empty() && queue.front().is_ready();
         });
}

void PipeQueues::advance() {
  if (advancing_) return;
  advancing_ = true;
  while (can_advance()) {
    for (int pipe = 0; pipe < kPipeCount; ++pipe) {
      auto& queue = queues_[pipe];
      for (; !queue.empty() && queue.front().is_ready(); queue.pop_front()) queue.front().action();
      if (queue.empty()) stalled_ &= ~(1U << pipe);
    }
  }
  advancing_ = false;
}

void PipeQueues::clear() {
  for (; any_stalled(); stalled_ &= stalled_ - 1) queues_[static_cast<int>(first_stalled())].clear();
  advancing_ = false;
}

}  // namespace belay
