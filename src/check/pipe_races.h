#pragma once

#include <span>

#include "check/access_log.h"
#include "check/pipe_order.h"

namespace belay {

// Finds accesses within one core that nothing orders, allowing for what the hardware guarantees and what
// the vendor's compiler inserts.
class PipeRaces {
 public:
  void reset(const Core& core);

  PipeOrder& order() { return order_; }

  void check_instruction(const Instruction& instruction, std::span<const Touch> touches);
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
  LogMask logs_to_search(const Touch& touch, Pipe pipe) const;
  void search(const Call& call, Pipe pipe, const Touch& touch, bool compiler_sees);
  void examine(const Call& call, Pipe pipe, const Touch& touch, bool compiler_sees, int log);
  void record(const Call& call, Pipe pipe, const Touch& touch);
  void clear_logs();

  bool auto_sync_ = false;
  bool hardware_orders_vectors_ = false;
  unsigned self_ordered_pipes_ = 0;  // A bit for each pipe whose instructions cannot race with each other.
  LogMask used_logs_ = 0;
  PipeOrder order_;
  std::array<AccessLog, 2 * kLogsPerMemory> logs_;
};

// Whether an API takes tensors. The C API and the compiler's builtins, which take pointers, are in lower
// case.
inline bool is_tensor_api(const char* api) { return *api <= 'Z'; }

}  // namespace belay
