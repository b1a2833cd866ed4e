#pragma once

#include <memory>
#include <string>
#include <vector>

#include "belay/device/instruction.h"
#include "device/deferred_copies.h"
#include "device/launch.h"
#include "device/local_memory.h"
#include "device/pipe_queues.h"
#include "device/state_table.h"

namespace belay {

class Scheduler;

// Which of a launch's cores this is.
struct CoreId {
  uint32_t index;  // Among all of the launch's cores: block by block, the cube core first.
  uint32_t block;
  uint32_t sub_block;  // Among the block's vector cores.
  CoreKind kind;
};

// One cube or vector core while it runs a kernel. It stays on the thread that started it.
class Core {
 public:
  const CoreId& id() const { return id_; }
  const Launch& launch() const { return *launch_; }
  const Chip& chip() const { return launch_->chip; }
  // "core 3", or "cube core 1" in a mixed kernel, numbered as GetBlockIdx does.
  std::string name() const;
  // The number that GetBlockIdx returns.
  uint32_t block_index() const;

  Extent memory(Space space) { return memories_.extent(space, chip().bytes_in(space)); }

  // A family's registers: value-initialised on first use, and gone when the core returns.
  template <class State>
  State& state() {
    return states_.get<State>();
  }
  // The same for all cores of the launch. The State guards itself against their threads.
  template <class State>
  State& shared_state() {
    return *static_cast<State*>(
        with_shared_states([](StateTable& all) -> void* { return &all.get<State>(); }));
  }
  // Runs when the core returns from the kernel, latest first.
  void at_return(std::function<void()> action) { return_actions_.push_back(std::move(action)); }

  // Shows the instruction to the observers and makes its operands ready. False if it must not run.
  bool admit(const Instruction& instruction);
  // The same for GetValue and SetValue. Returns the address to use, or null.
  std::byte* admit_scalar(const Call& call, const Region& region, uint32_t bytes, Access access);
  void expose(const Call& call, const Region& region);

  bool is_observed() const { return !observers_.empty(); }
  template <class... Parameters, class... Args>
  void notify(void (CoreObserver::*event)(Parameters...), const Args&... args) {
    for (const auto& observer : observers_) (*observer.*event)(args...);
  }

  // Lets other cores run until `ready` holds. If none can go on, the deadlock report says that this core
  // "waits for" `describe()`. Whoever makes `ready` true then calls wake_others().
  void wait_until(const Call& call, FunctionRef<bool()> ready, FunctionRef<std::string()> describe);
  void wake_others();
  // Lets other cores run: this one seems to be watching global memory for their writes.
  void poll(const Call& call);

  PipeQueues& pipes() { return pipes_; }
  DeferredCopies& deferred_copies() { return deferred_; }

 private:
  friend class Scheduler;
  friend class CompositeCall;
  friend struct Call;
  friend void abort_launch(Core&, const Fault&);

  void start(Scheduler& scheduler, const Launch& launch, uint32_t index);
  void run();
  void clear();
  void* with_shared_states(FunctionRef<void*(StateTable&)> use);
  void note_global_read(const Call& call, const std::byte* address);

  CoreId id_{};
  const Launch* launch_ = nullptr;
  Scheduler* scheduler_ = nullptr;
  const Call* composite_ = nullptr;
  std::vector<std::unique_ptr<CoreObserver>> observers_;
  std::vector<std::function<void()>> return_actions_;
  uint32_t small_reads_ = 0;
  uint64_t small_read_pattern_ = 0;
  uint64_t last_small_read_pattern_ = 0;
  LocalMemories memories_;
  DeferredCopies deferred_{memories_};
  PipeQueues pipes_;
  StateTable states_;
};

// The core that the calling thread is running, or null.
Core* current_core();

}  // namespace belay
