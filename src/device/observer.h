#pragma once

#include <memory>

#include "belay/device/instruction.h"
#include "device/dense_instruction.h"
#include "device/fault.h"

namespace belay {

namespace simt {
class ThreadObserver;
}

// One end of a synchronisation. Flags, queues, mutexes and cross-core barriers all come down to this: what
// a pipe did before it signals is ordered before what any pipe does after waiting for the same round of the
// same channel. All of a round's signals are observed before its first wait.
struct Sync {
  const Call& call;
  Pipe pipe;
  uint32_t channel;  // Unique within the core, or within the launch if `crosses_cores`.
  uint32_t round;
  uint16_t waiters;  // After this many waits the round is over.
  bool crosses_cores;
};

// Sees one core's events, in an order in which the card could have run them, on the core's thread.
class CoreObserver {
 public:
  virtual ~CoreObserver() = default;

  // Before the instruction runs. Returning false stops it from running.
  virtual bool on_instruction(const Instruction&) { return true; }
  // GetValue or SetValue on a tensor, or with Access::Update a reference. Returning false stops the access.
  virtual bool on_scalar_access(const Call&, const Region&, uint32_t /*bytes*/, Access) { return true; }
  virtual void on_signal(const Sync&) {}
  virtual void on_wait(const Sync&) {}
  // The pipe finishes what it has started before it starts more.
  virtual void on_pipe_barrier(const Call&, Pipe) {}
  // Every pipe finishes before any goes on.
  virtual void on_full_barrier(const Call&) {}
  // The scalar unit's cache was written back and emptied, in whole or in part.
  virtual void on_cache_flush(const Call&) {}
  // The core has just read global memory, in a loop that waits for it to change.
  virtual void on_polling() {}
  // The kernel set local memory aside under a name such as "TQue", or gave all of it back.
  virtual void on_reserve(const Call&, const Region&, const char* /*kind*/) {}
  // The kernel took a raw pointer into the region.
  virtual void on_expose(const Call&, const Region&) {}
  // The core starts SIMT threads. May return null: threads that nobody watches run faster.
  virtual simt::ThreadObserver* watch_threads() { return nullptr; }
  // The core returned from the kernel. Not called if the launch is abandoned.
  virtual void on_return() {}

  // The commonest events arrive here first, in a few words. Only an observer in a hurry overrides these.
  virtual bool on_dense_instruction(const DenseInstruction& dense) {
    return dense.spell_out([this](const Instruction& instruction) { return on_instruction(instruction); });
  }
  virtual bool on_dense_load(const Call& call, const Region& local, const Region& global, uint64_t bytes) {
    return CoreObserver::on_dense_instruction(DenseInstruction::copy(call, Pipe::MTE2, local, global, bytes));
  }
  virtual bool on_dense_store(const Call& call, const Region& global, const Region& local, uint64_t bytes) {
    return CoreObserver::on_dense_instruction(DenseInstruction::copy(call, Pipe::MTE3, global, local, bytes));
  }
  // Between two of the core's own pipes.
  virtual void on_own_signal(const Call& call, Pipe pipe, uint32_t channel, uint32_t round) {
    on_signal({call, pipe, channel, round, 1, false});
  }
  virtual void on_own_wait(const Call& call, Pipe pipe, uint32_t channel, uint32_t round) {
    on_wait({call, pipe, channel, round, 1, false});
  }
};

// Sees one launch. Its methods are called from several threads at once.
class LaunchObserver {
 public:
  virtual ~LaunchObserver() = default;

  // May return null: a core that nobody watches runs faster.
  virtual std::unique_ptr<CoreObserver> watch(Core&) { return nullptr; }
  virtual void on_fault(const Core&, const Fault&) {}
  // After the last core has stopped.
  virtual void on_finish() {}
};

}  // namespace belay
