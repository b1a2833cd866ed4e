#pragma once

#include <array>
#include <functional>
#include <list>
#include <span>
#include <string>

#include "belay/device/instruction.h"

namespace belay {

using Operands = std::span<const Operand>;

// Work that waits behind a wait. A wait blocks its pipe and not the core, so a kernel may issue a wait, then
// the instructions that it guards, and only then the set. Nearly always these queues are empty and
// everything runs as it is issued.
class PipeQueues {
 public:
  struct Wait {
    Call call;
    std::function<bool()> ready;
    std::string what;
  };

  bool is_stalled(Pipe pipe) const { return stalled_ >> static_cast<int>(pipe) & 1; }
  bool any_stalled() const { return stalled_ != 0; }

  // Queues `action`, to run after what the pipe already holds and once `wait` is over.
  void hold(Pipe pipe, std::function<void()> action, Wait wait);
  void hold(Pipe pipe, std::function<void()> action);
  void hold(const Instruction& instruction, std::function<void(Operands)> body);

  bool can_advance() const;
  // Runs all that can run.
  void advance();
  // What a stalled pipe waits for.
  const Wait& blocker(Pipe pipe) const { return queues_[static_cast<int>(pipe)].front().wait; }
  Pipe first_stalled() const { return static_cast<Pipe>(__builtin_ctz(stalled_)); }

  void clear();

 private:
  struct Entry {
    std::function<void()> action;
    Wait wait;

    bool is_ready() const { return !wait.ready || wait.ready(); }
  };

  std::array<std::list<Entry>, kPipeCount> queues_;
  unsigned stalled_ = 0;
  bool advancing_ = false;
};

}  // namespace belay
