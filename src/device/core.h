#pragma once

#include <concepts>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "belay/device/instruction.h"
#include "device/deferred_copies.h"
#include "device/launch.h"
#include "device/local_memory.h"
#include "device/pipe_queues.h"
#include "device/poll_detector.h"
#include "device/state_table.h"
#include "support/fiber.h"

namespace belay {

class Scheduler;

// Which of a launch's cores this is.
struct CoreId {
  uint32_t index;  // Among all of the launch's cores: block by block, the cube core first.
  uint32_t block;
  uint32_t sub_block;  // Among the block's vector cores.
  CoreKind kind;
};

// One cube or vector core while it runs a kernel. A block's cores share a thread, and stay on it.
class Core {
 public:
  const CoreId& id() const { return id_; }
  const Launch& launch() const { return *launch_; }
  const Chip& chip() const { return chip_; }
  // "core 3", or "cube core 1" in a mixed kernel, numbered as GetBlockIdx does.
  std::string name() const;
  const char* kind_name() const;
  // The number that GetBlockIdx returns.
  uint32_t block_index() const;
  // Another core of this block, or null if the kernel has none such.
  Core* sibling(CoreKind kind, uint32_t sub_block = 0) const;

  Extent memory(Space space) const {
    return {memories_.base_of(space), memories_.base_of(space) + chip().bytes_in(space)};
  }

  // What a family keeps with the core: value-initialised on first use, and gone when the block ends.
  template <class State>
  State& state() {
    return states_.get<State>();
  }
  // The same for masks, modes and other registers that InitSocState and TPipe put back to their defaults.
  template <class Registers>
  Registers& registers() {
    return registers_.get<Registers>();
  }
  // Null if they are sure to hold their defaults.
  template <class Registers>
  const Registers* changed_registers() const {
    return registers_.find<Registers>();
  }
  void reset_registers() { registers_.reset(); }
  // State for all cores of the launch. The State guards itself against their threads.
  template <class State>
  State& shared_state() {
    return *static_cast<State*>(
        with_shared_states([](StateTable& all) -> void* { return &all.get<State>(); }));
  }
  // Runs when the core returns from the kernel, latest first.
  void at_return(std::function<void()> action) { return_actions_.push_back(std::move(action)); }

  // Shows the instruction to the observers. False if it must not run.
  bool observe(const Instruction& instruction) {
    settle();
    if (instruction.pipe != Pipe::V) watch_for_polling(instruction);
    return !observer_ || observer_->on_instruction(instruction);
  }
  // The same for the DenseInstruction that `describe` returns, which is called only if anybody looks.
  template <std::invocable Describe>
  __attribute__((always_inline)) bool observe(const Describe& describe) {
    settle();
    return !observer_ || observer_->on_dense_instruction(describe());
  }
  // The same for a dense copy, where `event` is on_dense_load or on_dense_store.
  __attribute__((always_inline)) bool observe_copy(auto event, const Call& call, const Region& destination,
                                                   const Region& source, uint64_t bytes) {
    settle();
    return !observer_ || (*observer_.*event)(call, destination, source, bytes);
  }
  // Makes memory ready for the instruction, and may redirect its operands.
  void prepare(const Instruction& instruction);
  bool admit(const Instruction& instruction) { return observe(instruction) && (prepare(instruction), true); }
  // For what is written in place without prepare().
  void note_local_write(Extent bytes) { memories_.note_write(bytes); }
  // The same as admit for GetValue and SetValue.
  bool admit_scalar(const Call& call, const Region& region, uint32_t bytes, Access access);
  void expose(const Call& call, const Region& region);
  // The farthest-reaching of the local tensors lately exposed that hold `address`. Kept only for observers.
  std::optional<Extent> exposed_around(const std::byte* address) const;

  // For accesses that inlined code makes and describes later: `action` runs once, before observers see
  // anything else and before a pipe stalls.
  void before_next_event(void (*action)(Core&)) {
    settle();
    unsettled_ = action;
  }
  bool is_settled() const { return unsettled_ == nullptr; }
  void settle() {
    if (!is_settled()) [[unlikely]]
      std::exchange(unsettled_, nullptr)(*this);
  }

  simt::ThreadObserver* thread_observer() const { return observer_ ? observer_->watch_threads() : nullptr; }
  bool is_observed() const { return observer_ != nullptr; }
  template <class... Parameters, class... Args>
  __attribute__((always_inline)) void notify(void (CoreObserver::*event)(Parameters...),
                                             const Args&... args) {
    settle();
    if (observer_) (*observer_.*event)(args...);
  }

  // Lets other cores run until `ready` holds. If none can go on, the deadlock report says that this core
  // "waits for" `describe()`. Whoever makes `ready` true then calls wake_others().
  void wait_until(const Call& call, FunctionRef<bool()> ready, FunctionRef<std::string()> describe);
  // The same, but returns false where that would report a deadlock.
  bool try_wait_until(FunctionRef<bool()> ready);
  void wake_others();
  // Lets other cores run: this one seems to be watching global memory for their writes.
  void poll(const Call& call);
  // For a read that may be part of such watching.
  void note_global_read(const Call& call, const void* address) {
    if (polls_.note_read(address)) [[unlikely]]
      poll(call);
  }
  // Passes an access on to the watch for polling.
  void note_global_access(const Call& call, Access access, const void* address, uint64_t bytes) {
    // A copy no longer than this may be a look at other cores' flags, a block for each.
    constexpr uint64_t kLargestPollBytes = 4096;
    if (access == Access::Write) {
      polls_.note_write();
    } else if (bytes <= kLargestPollBytes) {
      note_global_read(call, address);
    }
  }
  // Returns once the pipe, or every pipe, has run all that it holds.
  void finish(Pipe pipe);
  void finish_all_pipes();

  uint32_t new_channel_id() { return ++channel_count_; }
  PipeQueues& pipes() { return pipes_; }
  DeferredCopies& deferred_copies() { return deferred_; }

  // Why a suspended core is not running. It lives on the core's stack.
  struct Pause {
    enum class Kind { Waiting, Trying, Polling } kind;
    const void* site;
    FunctionRef<bool()> ready;
    FunctionRef<std::string()> describe;
    bool give_up = false;
  };

 private:
  friend class Scheduler;
  friend class Worker;
  friend class CompositeCall;
  friend Call call_at(const char* api, const void* site);
  friend void abort_launch(Core&, Fault&&);

  static constexpr size_t kStackBytes = 8 << 20;

  void start(Scheduler& scheduler, Loan& loan, uint32_t block_number, uint32_t place, Core* const* block);
  void run();
  void resume();
  void pause(Pause& reason);
  void watch_for_polling(const Instruction& instruction);
  void clear();
  void* with_shared_states(FunctionRef<void*(StateTable&)> use);

  CoreId id_{};
  const Launch* launch_ = nullptr;
  Chip chip_{};  // As this kernel sees it.
  Scheduler* scheduler_ = nullptr;
  Core* const* block_ = nullptr;
  const Call* composite_ = nullptr;
  Pause* pause_ = nullptr;
  std::unique_ptr<CoreObserver> observer_;
  std::vector<std::function<void()>> return_actions_;
  void (*unsettled_)(Core&) = nullptr;
  std::vector<Extent> exposed_;
  uint32_t channel_count_ = 0;
  PollDetector polls_;
  LocalMemories memories_;
  DeferredCopies deferred_{memories_};
  PipeQueues pipes_;
  StateTable states_;
  StateTable registers_;
  Fiber fiber_{kStackBytes};
};

// The core that the calling thread is running, or null.
inline Core* current_core() { return this_core.core; }

// A use of `api` by the running core at `site`, or the composite call that it is part of.
Call call_at(const char* api, const void* site);

}  // namespace belay
