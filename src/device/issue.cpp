#include "device/issue.h"

#include <cstring>
#include <tuple>

#include "belay/device/lookahead.h"

namespace belay {
namespace {

bool has_rows_of(const Footprint& footprint, uint64_t bytes) {
  return footprint.is_dense() ||
         (footprint.run == bytes && footprint.loop_count == 1 && !footprint.is_masked());
}

void copy_streams(Operands operands) {
  const Operand& destination = operands[0];
  const Operand& source = operands[1];
  const Footprint& to = destination.footprint;
  const Footprint& from = source.footprint;
  const int64_t run = std::min(to.run, from.run), length = to.length;
  if (to.length == from.length && has_rows_of(to, run) && has_rows_of(from, run)) {
    const int64_t to_pitch = to.is_dense() ? run : to.loops[0].stride;
    const int64_t from_pitch = from.is_dense() ? run : from.loops[0].stride;
    std::byte *out = destination.data(), *in = source.data();
    for (int64_t left = length; left > 0; left -= run, out += to_pitch, in += from_pitch)
      std::memmove(out, in, std::min(run, left));
    return;
  }
  if (from.is_dense()) return unpack(source.data(), destination);
  if (to.is_dense()) return pack(source, destination.data());
  thread_local std::vector<std::byte> staging;
  staging.resize(std::max({staging.size(), from.length, to.length}));
  pack(source, staging.data());
  unpack(staging.data(), destination);
}

void note_for_lookahead(Core& core, const Operand& destination, const Operand& source) {
  const auto [local, global] =
      source.region.space == Space::UB ? std::tie(source, destination) : std::tie(destination, source);
  if (local.region.space == Space::UB && global.region.space == Space::Global &&
      global.footprint.is_dense()) {
    core.state<Lookahead>().note_copy({local.data(), local.data() + global.footprint.length}, global.data());
  }
}

}  // namespace

void pack(const Operand& source, std::byte* dense) {
  source.footprint.for_each_range([&](int64_t offset, uint64_t bytes, uint64_t position) {
    std::memmove(dense + position, source.data() + offset, bytes);
  });
}

void unpack(const std::byte* dense, const Operand& destination) {
  destination.footprint.for_each_range([&](int64_t offset, uint64_t bytes, uint64_t position) {
    std::memmove(destination.data() + offset, dense + position, bytes);
  });
}

void issue_copy(const Call& call, Pipe pipe, const Operand& destination, const Operand& source) {
  Operand operands[] = {destination, source};
  issue_copy(call, pipe, operands);
}

void issue_copy(const Call& call, Pipe pipe, Operand* operands) {
  const Operand &destination = operands[0], &source = operands[1];
  const Instruction instruction{call, pipe, destination.footprint.length, operands, 2};
  Core& core = *call.core;
  if (core.pipes().is_stalled(pipe)) [[unlikely]]
    return core.pipes().hold(instruction, copy_streams);
  if (!core.observe(instruction) || core.deferred_copies().absorb(destination, source)) return;
  if (core.chip().arch == Arch::Dav3510) note_for_lookahead(core, destination, source);
  core.prepare(instruction);
  copy_streams({operands, 2});
}

bool announce(const Instruction& instruction) {
  Core& core = *instruction.call.core;
  core.finish(instruction.pipe);
  core.deferred_copies().flush();
  return core.admit(instruction);
}

}  // namespace belay
