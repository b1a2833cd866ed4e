#include "check/padded_rows.h"

#include "belay/support/arithmetic.h"
#include "device/core.h"

namespace belay {
namespace {

constexpr size_t kMostLoads = 16;

bool is_padded_load(const Instruction& instruction, const Touch& touch) {
  const Footprint& rows = touch.operand->footprint;
  if (instruction.pipe != Pipe::MTE2 || touch.space() != Space::UB || rows.loop_count != 1) return false;
  const uint64_t pitch = rows.loops[0].stride;
  // If the packed size is that of some whole rows, reading that much proves nothing.
  return instruction.lanes != 0 && pitch == round_up(rows.run, kBlockBytes) && rows.length % pitch != 0;
}

}  // namespace

void PaddedRows::follow(const Instruction& instruction, const Touch& touch) {
  const auto load = std::ranges::find(loads_, touch.hull.begin, [](const Load& l) { return l.packed.begin; });
  if (load != loads_.end()) {
    const Load rows = *load;
    if (touch.operand->is_read() && touch.is_dense && touch.hull.end == rows.packed.end) {
      report(
          *instruction.call.core,
          {Rule::Uninitialized,
           Severity::Warning,
           instruction.call.site,
           fmt::format("{} reads {} as if it held packed rows of {} bytes, but each is padded to {}",
                       instruction.call.api, describe_bytes(touch, touch.hull), rows.row_bytes, rows.pitch),
           {{rows.site, fmt::format("{} pads the rows", rows.api)}},
           "Count and index with the padded row length."});
    }
    if (touch.operand->is_written()) loads_.erase(load);
  }
  if (touch.operand->is_written() && is_padded_load(instruction, touch)) {
    const Footprint& rows = touch.operand->footprint;
    if (loads_.size() == kMostLoads) loads_.erase(loads_.begin());
    loads_.push_back({{touch.hull.begin, touch.hull.begin + rows.length},
                      rows.run,
                      static_cast<uint64_t>(rows.loops[0].stride),
                      instruction.call.site,
                      instruction.call.api});
  }
}

}  // namespace belay
