#pragma once

#include <array>
#include <bit>
#include <limits>

#include "belay/device/instruction.h"
#include "device/background_fetch.h"
#include "device/bound_loop.h"
#include "device/loan.h"
#include "device/local_memory.h"
#include "numerics/streaming.h"

namespace belay {

// Copies from global into local memory that have been put off. Their readers are pointed at the source
// instead, so that a tile which is loaded, used and overwritten is never staged at all.
//
// A copy is carried out when its source is about to change or its destination is needed in place.
// Instructions show this in their operands. Plain stores and other cores do not, but a race-free kernel must
// synchronise before they touch the source, so the core flushes whenever its scalar pipe waits or it may
// signal others. Past a large write, which is seldom a signal, copies stay put off on a Loan.
//
// The latest dense arithmetic is put off too, until the next instruction. If that copies its result out, the
// loop writes straight to global memory, and what is left is one more deferred copy: back from there.
class DeferredCopies {
 public:
  explicit DeferredCopies(LocalMemories& memories) : memories_(memories) {}

  void restart(bool enabled, Loan& loan) {
    loan_ = &loan;
    has_looked_ = false;
    for_each_copy([this](Copy& copy) { drop(copy); });
    result_ = {};
    last_output_ = nullptr;
    least_bytes_ = enabled ? kSmallBytes : kNever;
  }

  bool is_worth_deferring(uint64_t bytes) const { return bytes >= least_bytes_; }

  // These put off a dense copy in, and merge one out with the arithmetic before it. They return whether they
  // did.
  __attribute__((always_inline)) bool absorb_load(const Region& local, const Region& global, uint64_t bytes) {
    return is_worth_deferring(bytes) && is_aligned(global.data) &&
           defer_copy({local.data, local.data + bytes}, {global.data, global.data + bytes}, local.buffer);
  }
  bool absorb_store(const Region& global, const Region& local, uint64_t bytes) {
    return is_worth_deferring(bytes) && result_ == Extent{local.data, local.data + bytes} &&
           merge_copy(global, local.buffer);
  }

  // Redirects the instruction's reads, and carries out or drops the copies that it disturbs.
  void prepare(const Instruction& instruction) {
    start(instruction.pipe);
    if (used_ != 0 || has_looked_) resolve(instruction);
  }

  // The same step by step, for a dense instruction: start it, locate each local source, then make way.
  void start(Pipe pipe) {
    if (pipe != Pipe::V) publish_streamed();
    if (has_result()) carry_out_result();
    if (loan_->is_called_in()) [[unlikely]]
      repay();
  }
  __attribute__((always_inline)) Extent locate(Extent read, Extent written) {
    const Copy* copy = find(read);
    if (copy == nullptr) return read;
    if (copy->local.contains(read) && copy->survives(written, read, true)) [[likely]]
      return {copy->source_of(read.begin), copy->source_of(read.end)};
    carry_out_within(read);
    return read;
  }
  __attribute__((always_inline)) void make_way_in_local(Extent written) {
    if (Copy& copy = likeliest_at(written); copy.local == written) return drop(copy);
    if (used_ != 0) make_way_among_all(written);
  }
  void make_way_in_global(Extent written, bool may_signal);
  static bool may_signal(uint64_t bytes) { return bytes < kSmallBytes; }

  // Once an instruction is prepared, bind its arithmetic here and have it run, now or later, in place of
  // running it.
  BoundLoop& loop() { return loop_; }
  void run_loop(Extent destination, bool may_wait) {
    result_ = destination;
    if (!may_wait || !is_worth_deferring(destination.size())) carry_out_result();
  }

  BackgroundFetch& fetch() { return fetch_; }

  // Makes results that went past the cache visible to other threads.
  void publish_streamed() {
    if (!has_streamed_) [[likely]]
      return;
    has_streamed_ = false;
    finish_streaming();
  }

  // For when the scalar pipe may look at memory, or signal.
  void flush() {
    publish_streamed();
    if (has_result()) carry_out_result();
    if (used_ != 0) carry_out_all();
    has_looked_ = true;
    if (loan_->is_any_open()) [[unlikely]]
      end_all_loans();
  }

  // For register code, after start(): the longest part of `memory` around the address whose bytes lie
  // together, and where. That holds until the core next settles.
  std::pair<Extent, std::byte*> whereabouts(const std::byte* address, Extent memory);

  // For the rest of this core's run.
  void disable() {
    flush();
    least_bytes_ = kNever;
  }

 private:
  // Below this a copy costs less than keeping track of it, and a write may be a signal to another core.
  static constexpr uint64_t kSmallBytes = 2048;
  static constexpr uint64_t kNever = UINT64_MAX;

  using Slots = uint16_t;  // A bit for each.

  struct Copy {
    Extent local;  // Empty if the slot is not in use.
    Extent global;
    const Buffer* buffer;
    Slots slot;

    bool was_freed() const { return buffer != nullptr && buffer->released; }
    std::byte* source_of(const std::byte* address) const { return global.begin + (address - local.begin); }
    // Whether an instruction that writes `written` may take `read` from the source. One that feeds on its own
    // output must run in place. Overwriting lane for lane is not that.
    bool survives(Extent written, Extent read, bool are_dense) const {
      return !written.overlaps(global) && (!written.overlaps(read) || (are_dense && written == read));
    }
  };

  // The visit may drop the copy that it is given.
  template <class Visit>
  __attribute__((always_inline)) void for_each_copy(const Visit& visit) {
    for (unsigned left = used_; left != 0; left &= left - 1) visit(copies_[std::countr_zero(left)]);
  }
  // Tiles come round again and again, so the slot that last began here is nearly always the one.
  uint8_t& last_slot_at(Extent local) {
    return last_slots_[reinterpret_cast<uintptr_t>(local.begin) / kSmallBytes % last_slots_.size()];
  }
  Copy& likeliest_at(Extent local) { return copies_[last_slot_at(local)]; }
  __attribute__((always_inline)) Copy* find(Extent local) {
    if (Copy& copy = likeliest_at(local); copy.local.overlaps(local)) return &copy;
    for (unsigned left = used_; left != 0; left &= left - 1) {
      if (Copy& copy = copies_[std::countr_zero(left)]; copy.local.overlaps(local)) return &copy;
    }
    return nullptr;
  }
  bool has_result() const { return result_.begin != nullptr; }
  bool is_full() const { return used_ == std::numeric_limits<Slots>::max(); }
  static bool is_aligned(const std::byte* address) {
    return reinterpret_cast<uintptr_t>(address) % kBlockBytes == 0;
  }

  __attribute__((always_inline)) bool defer_copy(Extent local, Extent global, const Buffer* buffer) {
    Copy& copy = likeliest_at(local);
    if (has_result() || copy.local != local) [[unlikely]]
      return defer_new_copy(local, global.begin, buffer);
    copy.global = global;
    copy.buffer = buffer;
    return true;
  }
  bool defer_new_copy(Extent local, std::byte* source, const Buffer* buffer);
  bool merge_copy(const Region& destination, const Buffer* buffer);
  __attribute__((noinline)) void carry_out_result();
  void make_way_among_all(Extent written);
  void resolve(const Instruction& instruction);
  static bool can_redirect(const Instruction& instruction, const Operand& operand, Extent extent,
                           const Copy& copy);
  void add(Extent local, std::byte* source, const Buffer* buffer);
  void drop(Copy& copy) {
    used_ &= ~copy.slot;
    copy.local = {};
  }
  void carry_out(Copy& copy);
  void carry_out_within(Extent local);
  void carry_out_all();
  void carry_out_unfreed();
  // Before a large write. Returns whether copies may stay put off past it.
  bool borrow() { return (!has_looked_ && loan_->extend()) || borrow_anew(); }
  bool borrow_anew();
  void repay();
  void end_all_loans();
  void act_on_looks();
  template <class Predicate>
  void carry_out_if(const Predicate& predicate);

  LocalMemories& memories_;
  BackgroundFetch fetch_;
  Loan* loan_ = nullptr;
  bool has_looked_ = false;  // Since the core's last write, and so perhaps at another core's.
  uint64_t least_bytes_ = kNever;
  Slots used_ = 0;
  std::array<Copy, std::numeric_limits<Slots>::digits> copies_{};  // No two share local bytes.
  std::array<uint8_t, 128> last_slots_{};
  Extent result_;  // Where the loop that was put off is to write, if there is one.
  BoundLoop loop_;
  const std::byte* last_output_ = nullptr;
  bool streams_ = false;  // Whether results for that tensor go past the cache.
  bool has_streamed_ = false;
};

}  // namespace belay
