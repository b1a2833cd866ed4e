#pragma once

#include "belay/device/instruction.h"
#include "device/core.h"
#include "device/fault.h"

namespace belay {

// Issues an instruction: observers see it, then `body(operands)` does its work.
//
// The body must reach memory through the operands that it is given, whose addresses may differ from those
// issued, and must capture by value: if the pipe is waiting for a flag it runs after this call has returned.
template <class Body>
void issue(const Instruction& instruction, const Body& body) {
  Core& core = *instruction.call.core;
  if (core.pipes().is_stalled(instruction.pipe)) [[unlikely]] {
    core.pipes().hold(instruction, body);
  } else if (core.admit(instruction)) {
    body(Operands(instruction.operands, instruction.operand_count));
  }
}

//   issue(call, Pipe::V, count, {writes("dst", dst, shape), reads("src", src, shape)},
//         [=](Operands operands) { negate(operands[0].data<float>(), operands[1].data<float>(), count); });
template <size_t N, class Body>
void issue(const Call& call, Pipe pipe, uint64_t lanes, Operand (&&operands)[N], const Body& body) {
  issue(Instruction{call, pipe, lanes, operands, N}, body);
}

// Issues a plain copy of the source's stream to the destination's. Prefer it to issue(): a contiguous copy
// from global memory is put off, and often never needs to be made.
void issue_copy(const Call& call, Pipe pipe, const Operand& destination, const Operand& source);

// The same for one unbroken stretch from global memory to UB, and back, at a fraction of the cost.
void issue_load(const Call& call, const Region& destination, const Region& source, uint64_t bytes);
void issue_store(const Call& call, const Region& destination, const Region& source, uint64_t bytes);

// Moves the touched bytes of a stream to or from the same positions of a dense array.
void pack(const Operand& source, std::byte* dense);
void unpack(const std::byte* dense, const Operand& destination);

__attribute__((cold)) void report_wrong_space(const Call& call, const char* role, const Region& region,
                                              Space space);

// Reports a bad parameter unless the operand is in `space`.
inline bool require_space(const Call& call, const char* role, const Region& region, Space space) {
  if (region.space == space) [[likely]]
    return true;
  report_wrong_space(call, role, region, space);
  return false;
}

}  // namespace belay
