#include "check/pipe_races.h"

#include "device/core.h"

namespace belay {
namespace {

// The compiler orders V with V, and the scalar pipe with any other.
bool compiler_orders(Pipe earlier, Pipe later) {
  return earlier == Pipe::S || later == Pipe::S || (earlier == Pipe::V && later == Pipe::V);
}

std::string advice_for(const Core& core, Pipe earlier, Effect earlier_effect, Pipe later) {
  if (earlier == later) return fmt::format("Put PipeBarrier<PIPE_{}>() between them.", name_of(later));
  const std::string flags =
      fmt::format("SetFlag/WaitFlag<HardEvent::{}_{}>", name_of(earlier), name_of(later));
  if (earlier == Pipe::S || later == Pipe::S) {
    const bool has_flags = core.id().kind == CoreKind::Vector;
    return fmt::format("Order them with {}.", has_flags ? flags : "PipeBarrier<PIPE_ALL>()");
  }
  const char* queue = earlier_effect == Effect::Read ? "FreeTensor/AllocTensor" : "EnQue/DeQue";
  return fmt::format("Order them with {}, or {}.", queue, flags);
}

}  // namespace

void PipeRaces::reset(const Core& core) {
  auto_sync_ = core.launch().kernel.auto_sync && core.id().kind == CoreKind::Vector;
  hardware_orders_vectors_ = core.chip().arch == Arch::Dav3510;
  // Mmad needs a barrier between small accumulations only, a rule that belongs to Mmad.
  self_ordered_pipes_ = bit_of(Pipe::S) | bit_of(Pipe::M);
  if (auto_sync_ || hardware_orders_vectors_) self_ordered_pipes_ |= bit_of(Pipe::V);
  order_.reset();
  clear_logs();
}

inline void PipeRaces::search(const Call& call, Pipe pipe, const Touch& touch, bool compiler_sees) {
  for (LogMask left = logs_to_search(touch, pipe); left; left &= left - 1) {
    const int log = std::countr_zero(left);
    if (may_conflict(log, pipe, touch)) [[unlikely]]
      examine(call, pipe, touch, compiler_sees, log);
  }
}

void PipeRaces::examine(const Call& call, Pipe pipe, const Touch& touch, bool compiler_sees, int log) {
  const auto earlier = Pipe(log % kLogsPerEffect);
  const auto found = logs_[log].find_conflict(touch, pipe, order_.known_to(pipe)[earlier]);
  if (!found) return;
  // The flag that the compiler puts here orders the whole pipe, and programs rely on that.
  if (compiler_sees && compiler_orders(earlier, pipe) && earlier != Pipe::S &&
      is_tensor_api(found->entry->api)) {
    return order_.order(earlier, pipe);
  }
  const auto earlier_effect = Effect(log % kLogsPerMemory / kLogsPerEffect);
  const Wording first = wording_of(earlier_effect);
  // The reference asks for barriers within V, MTE2 and MTE3. For the other pipes it only offers them.
  const bool is_guess = !found->is_certain || (earlier == pipe && (pipe == Pipe::MTE1 || pipe == Pipe::FIX));
  report(*call.core,
         Fault{Rule::PipeRace,
               is_guess ? Severity::Warning : Severity::Error,
               call.site,
               fmt::format("{} ({}) {} {} while {} ({}) may still be {} it", call.api, name_of(pipe),
                           wording_of(touch.effect).does, describe_bytes(touch, found->bytes),
                           found->entry->api, name_of(earlier), first.doing),
               {{found->entry->site,
                 fmt::format("the {}{}", earlier_effect == touch.effect ? "earlier " : "", first.noun)}},
               advice_for(*call.core, earlier, earlier_effect, pipe)});
  // Going on as if the advice were followed makes one missing flag one finding.
  if (!is_guess) order_.order(earlier, pipe);
}

void PipeRaces::check_instruction(const Instruction& instruction, std::span<const Touch> touches) {
  const Call& call = instruction.call;
  const Pipe pipe = instruction.pipe;
  const bool takes_tensors = is_tensor_api(call.api);
  start(call, pipe);

  // Scalar atomics and accesses that bypass the cache are not among those that the compiler synchronises.
  const auto compiler_sees = [&](const Touch& touch) {
    return auto_sync_ && takes_tensors && !(pipe == Pipe::S && touch.is_global);
  };
  // Sources come last, and a race is plainer told as a read.
  for (auto touch = touches.rbegin(); touch != touches.rend(); ++touch)
    search(call, pipe, *touch, compiler_sees(*touch));
  for (const Touch& touch : touches) {
    if (pipe != Pipe::S || !compiler_sees(touch)) record(call, pipe, touch);
  }
}

// What the compiler orders before every later instruction needs no record.
void PipeRaces::check_scalar(const Call& call, const Touch& touch) {
  search(call, Pipe::S, touch, auto_sync_);
  if (!auto_sync_) record(call, Pipe::S, touch);
}

bool PipeRaces::is_quiet_for_scalars(const Touch& bytes) {
  if (!auto_sync_) return false;
  for (LogMask left = logs_to_search(bytes, Pipe::S); left; left &= left - 1) {
    const int log = std::countr_zero(left);
    const Epoch known = order_.known_to(Pipe::S)[Pipe(log % kLogsPerEffect)];
    if (logs_[log].may_overlap(bytes.hull, known) && logs_[log].find_conflict(bytes, Pipe::S, known)) {
      return false;
    }
  }
  return true;
}

void PipeRaces::full_barrier() {
  order_.order_all();
  clear_logs();
}

void PipeRaces::clear_logs() {
  for (; used_logs_; used_logs_ &= used_logs_ - 1) logs_[std::countr_zero(used_logs_)].clear();
}

}  // namespace belay
