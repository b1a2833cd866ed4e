#include "check/global_accesses.h"

namespace belay {

void GlobalAccesses::reset(const Core& core, CoreRaces& races, PipeOrder& order) {
  core_ = &core;
  races_ = &races;
  order_ = &order;
  batch_.clear();

  views_.fill({});
  waits_ = 0;
  has_published_ = has_flushed_cache_ = after_flag_ = used_scalar_atomic_ = false;
  last_copy_ = last_inspected_ = {};
  known_spin_ = nullptr;
}

const View& GlobalAccesses::view_of(Pipe pipe) const {
  const Epoch oldest = waits_ + 1 - static_cast<Epoch>(views_.size());
  return views_[std::max(oldest, order_->known_to(pipe).cross_core_waits()) % views_.size()];
}

__attribute__((always_inline)) inline Series& GlobalAccesses::add(const Call& call, Pipe pipe,
                                                                  const Touch& touch, bool is_cached,
                                                                  Series::Role role) {
  const Epoch now = order_->now(pipe), view_number = order_->known_to(pipe).cross_core_waits();
  auto series = std::ranges::find_if(batch_.rbegin(), batch_.rend(), [&](const Series& s) {
    return s.site == call.site && s.allocation == touch.allocation.begin && s.effect == touch.effect &&
           s.pipe == pipe && s.view_number == view_number && s.after_flag == after_flag_;
  });
  if (series == batch_.rend()) [[unlikely]] {
    batch_.push_back({call.site,
                      call.api,
                      touch.allocation.begin,
                      touch.base(),
                      pipe,
                      touch.effect,
                      is_cached,
                      after_flag_,
                      role,
                      view_number,
                      now,
                      now,
                      touch.hull,
                      {},
                      view_of(pipe)});
    series = batch_.rbegin();
  }
  series->ranges.add(touch);
  const bool goes_on = std::exchange(series->last_epoch, now) == now;
  series->last = goes_on ? hull_of(series->last, touch.hull) : touch.hull;
  series->role = std::max(series->role, role);
  after_flag_ |= role == Series::Role::Flag;
  return *series;
}

// On the scalar pipe these are atomics and accesses that bypass the cache: the tools for hand-made locks.
void GlobalAccesses::add_instruction(const Instruction& instruction, const Touch& touch) {
  const bool is_flag = instruction.pipe == Pipe::S && touch.effect != Effect::Write;
  if (is_flag && touch.effect == Effect::Atomic && !std::exchange(used_scalar_atomic_, true)) {
    races_->note_hand_synchronised(*core_);
  }
  const bool is_fill = instruction.pipe == Pipe::MTE3 && instruction.operand_count == 1;
  const Series& series = add(instruction.call, instruction.pipe, touch, false,
                             is_flag   ? Series::Role::Flag
                             : is_fill ? Series::Role::Fill
                                       : Series::Role::Data);
  if (touch.effect == Effect::Read) note_copy_in(series, touch.hull);
}

void GlobalAccesses::add_copy(const Call& call, Pipe pipe, Extent bytes, Effect effect,
                              std::byte* allocation) {
  Touch touch(bytes, true, effect);
  touch.allocation.begin = allocation;
  const Series& series = add(call, pipe, touch, false, Series::Role::Data);
  if (effect == Effect::Read) note_copy_in(series, bytes);
}

// Without a flush the cache would never show another core's write, so only then can a load be polling.
Series& GlobalAccesses::add_scalar(const Call& call, const Touch& touch) {
  const bool is_store = touch.effect == Effect::Write;
  return add(call, Pipe::S, touch, is_store,
             !is_store && has_flushed_cache_ ? Series::Role::Flag : Series::Role::Data);
}

void GlobalAccesses::note_copy_inspected() {
  constexpr uint64_t kLargestFlagBytes = 64;
  if (!last_copy_.site) return;
  Series& series = batch_[last_copy_.series];
  series.role = last_copy_.source.size() <= kLargestFlagBytes ? Series::Role::Flag : Series::Role::MaybeFlag;
  after_flag_ = true;
  const bool spins =
      last_inspected_.site == series.site && last_inspected_.source.begin == last_copy_.source.begin;
  if (spins && std::exchange(known_spin_, series.site) != series.site) races_->note_spin(series.site);
  last_inspected_ = last_copy_;
}

void GlobalAccesses::publish() {
  races_->publish(*core_, batch_, !std::exchange(has_published_, true));
  last_copy_ = last_inspected_ = {};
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
