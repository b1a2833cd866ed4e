#include "check/global_accesses.h"

namespace belay {

void GlobalAccesses::reset(const Core& core, CoreRaces& races, PipeOrder& order) {
  core_ = &core;
  races_ = &races;
  order_ = &order;
  batch_.clear();

  views_.fill({});
  waits_ = 0;
  has_published_ = has_flushed_cache_ = after_flag_ = is_trusted_ = false;
  last_copy_ = {};
  last_inspected_ = {};
  known_spin_ = nullptr;
}

const View& GlobalAccesses::view_of(Pipe pipe) const {
  const Epoch oldest = waits_ + 1 - static_cast<Epoch>(views_.size());
  return views_[std::max(oldest, view_number_of(pipe)) % views_.size()];
}

Series& GlobalAccesses::open(const Call& call, Pipe pipe, Effect effect, std::byte* allocation,
                             std::byte* base, bool is_cached) {
  const ptrdiff_t last_copy = last_copy_.series ? last_copy_.series - batch_.data() : -1;
  batch_.emplace_back(call.site, call.api, allocation, base, pipe, effect, is_cached, after_flag_,
                      Series::Role::Data, view_number_of(pipe), order_->now(pipe), 0, Extent{}, RangeList(),
                      view_of(pipe));
  if (last_copy >= 0) last_copy_.series = &batch_[last_copy];
  return batch_.back();
}

inline Series& GlobalAccesses::add(const Call& call, Pipe pipe, const Touch& touch, bool is_cached,
                                   Series::Role role) {
  Series& series = extend(call, pipe, touch, is_cached);
  series.ranges.add(touch);
  series.role = std::max(series.role, role);
  after_flag_ |= role == Series::Role::Flag;
  return series;
}

// On the scalar pipe these are atomics and accesses that bypass the cache: the tools for hand-made locks.
void GlobalAccesses::add_instruction(const Instruction& instruction, const Touch& touch) {
  const bool is_flag = instruction.pipe == Pipe::S && touch.effect != Effect::Write;
  if (is_flag && touch.effect == Effect::Atomic) trust_from_here();
  const bool is_fill = instruction.pipe == Pipe::MTE3 && instruction.operand_count == 1;
  Series& series = add(instruction.call, instruction.pipe, touch, false,
                       is_flag   ? Series::Role::Flag
                       : is_fill ? Series::Role::Fill
                                 : Series::Role::Data);
  if (touch.effect == Effect::Read) note_copy_in(series, touch.hull);
}

// Without a flush the cache would never show another core's write, so only then can a load be polling.
Series& GlobalAccesses::add_scalar(const Call& call, const Touch& touch) {
  const bool is_store = touch.effect == Effect::Write;
  return add(call, Pipe::S, touch, is_store,
             !is_store && has_flushed_cache_ ? Series::Role::Flag : Series::Role::Data);
}

void GlobalAccesses::note_copy_inspected() {
  constexpr uint64_t kLargestFlagBytes = 64;
  if (!last_copy_.series) return;
  Series& series = *last_copy_.series;
  series.role = last_copy_.source.size() <= kLargestFlagBytes ? Series::Role::Flag : Series::Role::MaybeFlag;
  after_flag_ = true;
  const std::pair<const void*, const std::byte*> inspected{series.site, last_copy_.source.begin};
  const bool spins = std::exchange(last_inspected_, inspected) == inspected;
  if (spins && std::exchange(known_spin_, series.site) != series.site) races_->note_spin(series.site);
}

void GlobalAccesses::note_polling() {
  // No flush need have come before the first look.
  if (!batch_.empty() && batch_.back().pipe == Pipe::S && batch_.back().effect == Effect::Read)
    batch_.back().role = Series::Role::Flag;
  trust_from_here();
}

void GlobalAccesses::trust_from_here() {
  after_flag_ = true;
  if (!std::exchange(is_trusted_, true)) races_->note_hand_synchronised(*core_);
}

void GlobalAccesses::publish() {
  races_->publish(*core_, batch_, !std::exchange(has_published_, true));
  last_copy_ = {};
  last_inspected_ = {};
}

void GlobalAccesses::signal(const Sync& sync) {
  publish();
  Clock clock = order_->release(sync.pipe);
  // A flush of the scalar cache is taken to finish before the core issues anything else.
  clock.merge(order_->release(Pipe::S));
  races_->views().signal(sync, view_of(sync.pipe), clock);
}

void GlobalAccesses::wait(const Sync& sync) {
  publish();
  // The others may have waited for this core's pipes.
  Clock learnt;
  View view = races_->views().wait(sync, views_[waits_ % views_.size()], learnt);
  views_[++waits_ % views_.size()] = std::move(view);
  learnt.merge(Clock::of_waits(waits_));
  order_->acquire(sync.pipe, learnt);
}

}  // namespace belay
