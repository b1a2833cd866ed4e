#pragma once

#include <array>
#include <optional>
#include <utility>

#include "belay/device/instruction.h"
#include "belay/numerics/loops.h"
#include "device/local_memory.h"
#include "numerics/streaming.h"

namespace belay {

// Copies from global into local memory that have been put off. Their readers are pointed at the source
// instead, so that a tile which is loaded, used and overwritten is never staged at all.
//
// A copy is carried out when its source is about to change or its destination is needed in place.
// Instructions show this in their operands. Plain stores and other cores do not, but a race-free kernel must
// synchronise before they touch the source, so the core flushes whenever its scalar pipe waits or it may
// signal others.
//
// The latest dense arithmetic is put off too, until the next instruction. If that copies its result out, the
// loop writes straight to global memory, and what is left is one more deferred copy: back from there.
class DeferredCopies {
 public:
  explicit DeferredCopies(LocalMemories& memories) : memories_(memories) {}

  void restart(bool enabled) {
    count_ = 0;
    result_.reset();
    last_output_ = nullptr;
    enabled_ = enabled;
  }

  // Puts off a copy in, or merges a copy out with the arithmetic before it. Returns whether it did.
  bool absorb(const Operand& destination, const Operand& source) {
    return is_worth_deferring(destination.footprint) && source.footprint.is_dense() &&
           (source.region.space == Space::Global ? defer_copy(destination, source)
                                                 : merge_copy(destination, source));
  }

  bool is_worth_deferring(const Footprint& written) const {
    return enabled_ && written.length >= kSmallBytes && written.is_dense();
  }
  // Takes the place of running the loop, after prepare(). Scalar sources are held in 64 bits.
  void defer_loop(const Loop& loop, size_t count, Extent destination, const Source (&sources)[3]);

  // Redirects the instruction's reads, and carries out or drops the copies that it disturbs.
  void prepare(const Instruction& instruction) {
    if (instruction.pipe != Pipe::V) publish_streamed();
    if (result_) carry_out_result();
    if (count_ != 0) resolve(instruction);
  }

  // Makes results that went past the cache visible to other threads.
  void publish_streamed() {
    if (std::exchange(has_streamed_, false)) finish_streaming();
  }

  void flush() {
    publish_streamed();
    if (result_) carry_out_result();
    if (count_ != 0) carry_out_all();
  }

  // For the rest of this core's run.
  void disable() {
    flush();
    enabled_ = false;
  }

 private:
  // Below this a copy costs less than keeping track of it, and a write may be a signal to another core.
  static constexpr uint64_t kSmallBytes = 2048;

  struct Result {
    Loop loop;
    size_t count;
    Extent local;
    Extent arrays[3];  // Empty for a scalar.
    uint64_t scalars[3];

    bool reads(Extent extent) const;
    Source source(unsigned index) const;
    void write_to(std::byte* destination) const;
    void stream_to(std::byte* destination) const;
  };

  struct Copy {
    Extent local;
    std::byte* source;
    const Buffer* buffer;

    bool was_freed() const { return buffer != nullptr && buffer->released; }
    Extent global() const { return {source, source + local.size()}; }
  };

  bool defer_copy(const Operand& destination, const Operand& source);
  bool merge_copy(const Operand& destination, const Operand& source);
  void carry_out_result();
  void resolve(const Instruction& instruction);
  static bool can_redirect(const Instruction& instruction, const Operand& operand, Extent extent,
                           const Copy& copy);
  Copy* find(Extent local);
  void drop(Copy& copy) { copy = copies_[--count_]; }
  void carry_out(Copy& copy);
  void overwrite(Extent extent);
  void carry_out_all();
  template <class Predicate>
  void carry_out_if(const Predicate& predicate);

  LocalMemories& memories_;
  std::array<Copy, 16> copies_;  // In any order: no two share local bytes.
  size_t count_ = 0;
  std::optional<Result> result_;
  const std::byte* last_output_ = nullptr;
  bool streams_ = false;  // Whether results for that tensor go past the cache.
  bool has_streamed_ = false;
  bool enabled_ = false;
};

}  // namespace belay
