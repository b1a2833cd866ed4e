#pragma once

#include "belay/device/call.h"
#include "belay/device/chip.h"

namespace belay {

// Within a core.
void set_flag(const Call& call, Pipe from, Pipe to, int32_t id);
void wait_flag(const Call& call, Pipe from, Pipe to, int32_t id);
void pipe_barrier(const Call& call, Pipe pipe);
void full_barrier(const Call& call);
void lock_mutex(const Call& call, Pipe pipe, uint32_t id);
void unlock_mutex(const Call& call, Pipe pipe, uint32_t id);

// The lowest id that is not taken. `take` keeps it until it is released.
int8_t free_event_id(const Call& call, Pipe from, Pipe to, bool take);
void release_event_id(const Call& call, Pipe from, Pipe to, int32_t id);
uint8_t take_mutex_id(const Call& call);
void release_mutex_id(const Call& call, uint32_t id);
void release_all_ids(const Call& call);

// Between cores. The values are the vendor's mode numbers.
enum class CrossCoreMode : uint8_t {
  SameKind = 0,     // All cube cores of the launch, or all vector cores.
  VectorPair = 1,   // The vector cores of a block.
  WholeBlock = 2,   // A block's cube core with all its vector cores.
  SingleVector = 4  // A block's cube core with one of its vector cores.
};
void cross_core_set(const Call& call, CrossCoreMode mode, Pipe pipe, uint32_t flag);
void cross_core_wait(const Call& call, CrossCoreMode mode, Pipe pipe, uint32_t flag);

// A barrier for the launch's first `vector_cores` vector cores, or all if 0, and perhaps its cube cores.
// What `from` did before it is ordered before what `to` does after it. Pipe::S stands for every pipe.
void sync_all(const Call& call, bool with_cubes, uint32_t vector_cores = 0, Pipe from = Pipe::S,
              Pipe to = Pipe::S);

// The core flushed its cache for this global address, as it must each time round a polling loop.
void note_cache_flush(const Call& call, const void* address);

}  // namespace belay
