#pragma once

#include "belay/instructions/elementwise.h"
#include "device/core.h"

namespace belay {

// Between dense operands, a loop that runs forwards then never overwrites what it has yet to read.
inline bool trails(Extent written, Extent read) {
  return written.begin <= read.begin && written.end <= read.end;
}

// Issues one loop over `count` lanes that follow each other in every tensor, and returns whether it could.
// Nearly every tile comes this way, so it is compiled into its callers.
__attribute__((always_inline)) inline bool try_dense_loop(const Call& call, uint64_t count, const Loop& loop,
                                                          const VectorArgument& destination,
                                                          const VectorArgument& a, const VectorArgument& b) {
  using Kind = VectorArgument::Kind;
  Core& core = *call.core;
  if (!loop || core.pipes().any_stalled() || destination.region.space != Space::UB) [[unlikely]]
    return false;
  const Extent written{destination.region.data, destination.region.data + bytes_of(destination.type, count)};
  // Whether the loop can run over the source as it lies.
  const auto suits = [&](const VectorArgument& source, Extent& read) __attribute__((always_inline)) {
    if (source.kind != Kind::Tensor) return source.kind == Kind::Absent || source.kind == Kind::Immediate;
    const uint64_t bytes = source.type == destination.type ? written.size() : bytes_of(source.type, count);
    read = {source.region.data, source.region.data + bytes};
    return source.region.space == Space::UB && (!written.overlaps(read) || trails(written, read));
  };
  Extent read_a, read_b;
  if (!suits(a, read_a) || !suits(b, read_b)) [[unlikely]]
    return false;

  DeferredCopies& deferred = core.deferred_copies();
  deferred.fetch().step<BackgroundFetch::kLongStep>();
  const auto describe = [&]() __attribute__((always_inline)) {
    DenseInstruction instruction(call, Pipe::V, count, {destination.region, written.size()});
    if (a.kind == Kind::Tensor) instruction.add_source({a.region, read_a.size()});
    if (b.kind == Kind::Tensor) instruction.add_source({b.region, read_b.size()});
    return instruction;
  };
  if (!core.observe(describe)) [[unlikely]]
    return true;

  const auto bind = [&](unsigned index, const VectorArgument& source, Extent read)
                        __attribute__((always_inline)) {
                          if (source.kind != Kind::Tensor)
                            return deferred.loop().bind_scalar(index, source.immediate);
                          deferred.loop().bind_array(index, deferred.locate(read, written));
                        };
  deferred.start(Pipe::V);
  deferred.loop().reset(loop, count);
  bind(0, a, read_a);
  bind(1, b, read_b);
  deferred.make_way_in_local(written);
  deferred.run_loop(written, bits_of(destination.type) >= 8);
  return true;
}

}  // namespace belay
