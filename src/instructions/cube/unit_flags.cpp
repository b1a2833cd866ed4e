#include "instructions/cube/unit_flags.h"

#include "device/core.h"
#include "device/fault.h"

namespace belay {

bool UnitFlags::before_product(const Call& call, UnitFlag flag, const Span& span) {
  return pass(call, flag, span, false);
}

bool UnitFlags::before_drain(const Call& call, UnitFlag flag, const Span& span) {
  return pass(call, flag, span, true);
}

bool UnitFlags::pass(const Call& call, UnitFlag flag, const Span& span, bool is_drain) {
  if (flag == UnitFlag::Off) return true;
  if (!require(call, flag == UnitFlag::Keep || flag == UnitFlag::Flip,
               "unitFlag is {}, and must be 0, 2 or 3", static_cast<int>(flag)))
    return false;

  bool would_wait = false;
  for (int64_t strip = 0; strip < span.strips; ++strip) {
    for (int64_t row = 0; row < span.rows; row += kFractalRows) {
      const size_t fractal = (span.first_row + strip * span.strip_rows + row) / kFractalRows % set_.size();
      would_wait |= set_[fractal] != is_drain;
      if (flag == UnitFlag::Flip) set_[fractal] = !is_drain;
    }
  }
  if (would_wait) [[unlikely]] {
    report(call, Rule::Deadlock, Severity::Warning,
           "waits for unit flags that no earlier {} with unitFlag 3 has {}", is_drain ? "Mmad" : "Fixpipe",
           is_drain ? "set" : "cleared");
  }

  Channel& channel = is_drain ? products_ : drains_;
  channel.signal(call, is_drain ? Pipe::M : Pipe::FIX);
  channel.wait(call, is_drain ? Pipe::FIX : Pipe::M, "a unit flag");
  return true;
}

void clear_unit_flags(const Call& call) { call.core->state<UnitFlags>().clear(); }

}  // namespace belay
