#pragma once

#include <bit>
#include <span>

#include "check/access_log.h"
#include "check/pipe_order.h"

namespace belay {

// Whether an API takes tensors. The C API and the compiler's builtins, which take pointers, are in lower
// case.
inline bool is_tensor_api(const char* api) { return *api <= 'Z'; }

// Finds accesses within one core that nothing orders, allowing for what the hardware guarantees and what
// the vendor's compiler inserts.
class PipeRaces {
 public:
  void reset(const Core& core);

  PipeOrder& order() { return order_; }

  void check_instruction(const Instruction& instruction, std::span<const Touch> touches);
  // The same in steps, for an instruction whose every access is quiet: nothing unordered lies near it.
  void start(const Call& call, Pipe pipe) {
    if (pipe == Pipe::V && !is_tensor_api(call.api) && !hardware_orders_vectors_) [[unlikely]]
      self_ordered_pipes_ &= ~bit_of(Pipe::V);
  }
  __attribute__((always_inline)) bool is_quiet(Pipe pipe, const Touch& touch) const {
    for (LogMask left = logs_to_search(touch, pipe); left; left &= left - 1) {
      if (may_conflict(std::countr_zero(left), pipe, touch)) return false;
    }
    return true;
  }
  __attribute__((always_inline)) void record(const Call& call, Pipe pipe, const Touch& touch) {
    const int log = log_index(touch, pipe);
    used_logs_ |= LogMask{1} << log;
    logs_[log].add(call, touch, order_.now(pipe));
  }

  // GetValue or SetValue.
  void check_scalar(const Call& call, const Touch& touch);
  // Whether any GetValue (or SetValue) within `bytes` would leave check_scalar nothing to do, from now until
  // the next instruction.
  bool is_quiet_for_scalars(const Touch& bytes);

  void full_barrier();

 private:
  // A bit for each log: [global][effect][pipe].
  using LogMask = uint64_t;
  static constexpr int kLogsPerEffect = 8;
  static constexpr int kLogsPerMemory = 32;

  static int log_index(const Touch& touch, Pipe pipe) {
    return touch.is_global * kLogsPerMemory + static_cast<int>(touch.effect) * kLogsPerEffect +
           static_cast<int>(pipe);
  }
  static constexpr unsigned bit_of(Pipe pipe) { return 1U << static_cast<int>(pipe); }
  LogMask logs_to_search(const Touch& touch, Pipe pipe) const {
    constexpr LogMask kConflicting[kEffectCount] = {0xffff00, 0xffffff, 0x00ffff};
    constexpr LogMask kEachEffect = 0x010101;
    const LogMask own = (self_ordered_pipes_ & bit_of(pipe)) * kEachEffect;
    return used_logs_ & (kConflicting[static_cast<int>(touch.effect)] & ~own)
                            << touch.is_global * kLogsPerMemory;
  }
  __attribute__((always_inline)) bool may_conflict(unsigned log, Pipe pipe, const Touch& touch) const {
    return logs_[log].may_overlap(touch.hull, order_.known_to(pipe)[Pipe(log % kLogsPerEffect)]);
  }
  void search(const Call& call, Pipe pipe, const Touch& touch, bool compiler_sees);
  void examine(const Call& call, Pipe pipe, const Touch& touch, bool compiler_sees, int log);

  void clear_logs();

  bool auto_sync_ = false;
  bool hardware_orders_vectors_ = false;
  unsigned self_ordered_pipes_ = 0;  // A bit for each pipe whose instructions cannot race with each other.
  LogMask used_logs_ = 0;
  PipeOrder order_;
  std::array<AccessLog, 2 * kLogsPerMemory> logs_;
};

}  // namespace belay
