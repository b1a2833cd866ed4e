#include "device/issue.h"

#include <cstring>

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

__attribute__((noinline)) void hold_dense_copy(const Call& call, const Region& destination,
                                               const Region& source, uint64_t bytes, Pipe pipe) {
  DenseInstruction::copy(call, pipe, destination, source, bytes)
      .spell_out([&](const Instruction& instruction) {
        call.core->pipes().hold(instruction, copy_streams);
        return false;
      });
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
  const uint64_t bytes = destination.footprint.length;
  const Instruction instruction{call, pipe, bytes, operands, 2};
  Core& core = *call.core;
  if (core.pipes().is_stalled(pipe)) [[unlikely]]
    return core.pipes().hold(instruction, copy_streams);
  if (!core.observe(instruction)) return;
  if (destination.footprint.is_dense() && source.footprint.is_dense() && source.footprint.length == bytes) {
    DeferredCopies& deferred = core.deferred_copies();
    const bool to_global = destination.region.space == Space::Global,
               from_global = source.region.space == Space::Global;
    if (from_global && !to_global && deferred.absorb_load(destination.region, source.region, bytes))
      return deferred.fetch().start(source.data(), bytes);
    if (to_global && !from_global && deferred.absorb_store(destination.region, source.region, bytes)) return;
  }
  core.prepare(instruction);
  copy_streams(operands);
}

void issue_load(const Call& call, const Region& destination, const Region& source, uint64_t bytes) {
  Core& core = *call.core;
  core.deferred_copies().fetch().start(source.data, bytes);
  core.note_global_access(call, Access::Read, source.data, bytes);
  if (core.pipes().is_stalled(Pipe::MTE2)) [[unlikely]]
    return hold_dense_copy(call, destination, source, bytes, Pipe::MTE2);
  if (!core.observe_copy(&CoreObserver::on_dense_load, call, destination, source, bytes)) return;
  DeferredCopies& deferred = core.deferred_copies();
  if (deferred.absorb_load(destination, source, bytes)) [[likely]]
    return;
  const Extent local{destination.data, destination.data + bytes};
  deferred.start(Pipe::MTE2);
  deferred.make_way_in_local(local);
  core.note_local_write(local);
  std::memmove(local.begin, source.data, bytes);
}

void issue_store(const Call& call, const Region& destination, const Region& source, uint64_t bytes) {
  Core& core = *call.core;
  core.deferred_copies().fetch().step<BackgroundFetch::kLongStep>();
  core.note_global_access(call, Access::Write, destination.data, bytes);
  if (core.pipes().is_stalled(Pipe::MTE3)) [[unlikely]]
    return hold_dense_copy(call, destination, source, bytes, Pipe::MTE3);
  if (!core.observe_copy(&CoreObserver::on_dense_store, call, destination, source, bytes)) return;
  DeferredCopies& deferred = core.deferred_copies();
  if (deferred.absorb_store(destination, source, bytes)) [[likely]]
    return;
  const Extent global{destination.data, destination.data + bytes};
  deferred.start(Pipe::MTE3);
  deferred.make_way_in_global(global, DeferredCopies::may_signal(bytes));
  const Extent data = deferred.locate({source.data, source.data + bytes}, global);
  std::memmove(global.begin, data.begin, bytes);
}

void report_wrong_space(const Call& call, const char* role, const Region& region, Space space) {
  if (require(call, region.data != nullptr, "{} is a tensor that was never given memory", role))
    require(call, false, "{} is in {}, and must be in {}", role, name_of(region.space), name_of(space));
}

bool announce(const Instruction& instruction) {
  Core& core = *instruction.call.core;
  core.finish(instruction.pipe);
  core.deferred_copies().flush();
  return core.admit(instruction);
}

}  // namespace belay
