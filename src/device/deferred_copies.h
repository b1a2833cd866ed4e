#pragma once

#include <vector>

#include "belay/device/instruction.h"
#include "device/local_memory.h"

namespace belay {

// Copies from global into local memory that have been put off. Their readers are pointed at the source
// instead, so that a tile which is loaded, used and overwritten is never staged at all.
//
// A copy is carried out when its source is about to change or its destination is needed in place.
// Instructions show this in their operands. Plain stores and other cores do not, but a race-free kernel must
// synchronise before they touch the source, so the core flushes whenever its scalar pipe waits or it may
// signal others.
class DeferredCopies {
 public:
  explicit DeferredCopies(LocalMemories& memories) : memories_(memories) {}

  void restart(bool enabled) {
    copies_.clear();
    enabled_ = enabled;
  }

  // Puts the copy off if that is possible and worth it, and returns whether it did.
  bool defer(const Operand& destination, const Operand& source);

  // Redirects the instruction's reads, and carries out or drops the copies that it disturbs.
  void prepare(const Instruction& instruction) {
    if (!copies_.empty()) resolve(instruction);
  }

  void flush() {
    if (!copies_.empty()) carry_out_all();
  }

  // For the rest of this core's run.
  void disable() {
    flush();
    enabled_ = false;
  }

 private:
  struct Copy {
    Extent local;
    std::byte* source;

    Extent global() const { return {source, source + local.size()}; }
  };

  void resolve(const Instruction& instruction);
  std::byte* redirection(const Instruction& instruction, const Operand& operand, Extent extent) const;
  void overwrite(Extent extent);
  void carry_out_all();
  template <class Predicate>
  void carry_out_if(const Predicate& predicate);

  LocalMemories& memories_;
  std::vector<Copy> copies_;
  bool enabled_ = false;
};

}  // namespace belay
