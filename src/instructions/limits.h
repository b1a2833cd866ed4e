#pragma once

#include "device/issue.h"

namespace belay {

// For a count that the A2 keeps in a narrow field of the instruction. The 950 is documented with the same
// limit, but loops in software, so passing it there is only a warning.
inline bool require_field(const Call& call, const char* parameter, int64_t value, int64_t limit) {
  if (value <= limit || call.core->chip().arch == Arch::Dav2201)
    return require_range(call, parameter, value, 0, limit);
  report(call, Rule::BadParameter, Severity::Warning, "{} is {}, and is documented only up to {}", parameter,
         value, limit);
  return true;
}

inline bool require_repeat_time(const Call& call, int64_t times) {
  return require_field(call, "repeatTime", times, 255);
}

// A mixed kernel's cube core skips vector instructions.
inline bool is_vector_core(const Call& call) { return call.core->id().kind == CoreKind::Vector; }

// For the body of an instruction that learns from its data what else it touches. Those accesses may be made,
// through the operands given here, if this returns true.
template <size_t N>
bool admit_also(const Call& call, Pipe pipe, Operand (&operands)[N]) {
  return call.core->admit({call, pipe, 0, operands, N});
}

}  // namespace belay
