#pragma once

#include <chrono>
#include <span>

#include "belay/device/kernel.h"
#include "device/observer.h"

namespace belay {

// One run of a kernel on a chip.
struct Launch {
  const Chip& chip;
  const Kernel& kernel;
  Grid grid;
  const void* arguments;
  std::span<LaunchObserver* const> observers;
  unsigned threads;  // At most this many host threads run its cores.
  // How long cores may poll global memory, with nothing else happening, before that counts as a deadlock.
  std::chrono::milliseconds poll_patience{10'000};

  uint32_t cores_per_block() const { return kernel.cubes_per_block + kernel.vectors_per_block; }
  uint64_t core_count() const { return uint64_t{grid.blocks} * cores_per_block(); }
  // How many blocks the chip can run at once.
  uint32_t block_capacity() const {
    return kernel.cubes_per_block > 0 ? chip.cube_cores : chip.vector_cores / kernel.vectors_per_block;
  }
};

// Runs every core to its end, on the calling thread and the pool. Returns false if the launch was abandoned.
// Launches from several threads run side by side.
bool execute(const Launch& launch);

}  // namespace belay
