#pragma once

#include <array>
#include <ranges>

#include "check/core_races.h"
#include "check/pipe_order.h"

namespace belay {

// One core's side of the search for core races: it gathers the core's global accesses without a lock, and
// keeps what the core has learnt of the others.
class GlobalAccesses {
 public:
  void reset(const Core& core, CoreRaces& races, PipeOrder& order);

  void add_instruction(const Instruction& instruction, const Touch& touch);
  // The same for a dense copy to or from an allocation.
  __attribute__((always_inline)) void add_copy(const Call& call, Pipe pipe, const Touch& touch) {
    Series& series = extend(call, pipe, touch, false);
    series.ranges.add(touch.hull);
    if (touch.effect == Effect::Read) note_copy_in(series, touch.hull);
  }
  // Returns the series for add_next. It stays in place until the number of series changes.
  Series& add_scalar(const Call& call, const Touch& touch);
  static void add_next(Series& series, Extent bytes) {
    series.ranges.add(bytes);
    series.last = hull_of(series.last, bytes);
  }

  size_t series_count() const { return batch_.size(); }

  // The core's last instruction copied global memory in, and its scalar unit now reads the copy.
  void note_copy_inspected();
  void note_polling();
  void note_cache_flush() { has_flushed_cache_ = true; }

  void signal(const Sync& sync);
  void wait(const Sync& sync);
  void finish() { races_->publish_last(*core_, batch_); }

 private:
  void publish();
  void trust_from_here();
  Series& add(const Call& call, Pipe pipe, const Touch& touch, bool is_cached, Series::Role role);
  // Brings the access's series up to date, but for its ranges.
  __attribute__((always_inline)) Series& extend(const Call& call, Pipe pipe, const Touch& touch,
                                                bool is_cached) {
    Series* series = find(call.site, pipe, touch);
    if (series == nullptr) [[unlikely]]
      series = &open(call, pipe, touch.effect, touch.allocation.begin, touch.base(), is_cached);
    const Epoch now = order_->now(pipe);
    const bool goes_on = std::exchange(series->last_epoch, now) == now;
    series->last = goes_on ? hull_of(series->last, touch.hull) : touch.hull;
    return *series;
  }
  __attribute__((always_inline)) Series* find(const void* site, Pipe pipe, const Touch& touch) {
    for (Series& series : batch_ | std::views::reverse) {
      if (series.site == site && series.allocation == touch.allocation.begin &&
          series.effect == touch.effect && series.pipe == pipe &&
          series.view_number == view_number_of(pipe) && series.after_flag == after_flag_)
        return &series;
    }
    return nullptr;
  }
  // The series is empty, and has yet to see its first epoch.
  Series& open(const Call& call, Pipe pipe, Effect effect, std::byte* allocation, std::byte* base,
               bool is_cached);

  void note_copy_in(Series& series, Extent source) { last_copy_ = {&series, source}; }
  Epoch view_number_of(Pipe pipe) const { return order_->known_to(pipe).cross_core_waits(); }
  const View& view_of(Pipe pipe) const;

  const Core* core_ = nullptr;
  CoreRaces* races_ = nullptr;
  PipeOrder* order_ = nullptr;
  std::vector<Series> batch_;
  // The view after each of the core's latest waits, by their count. A pipe that lags further gets the oldest.
  std::array<View, 8> views_;
  Epoch waits_ = 0;
  bool has_published_ = false;
  bool has_flushed_cache_ = false;
  bool after_flag_ = false;
  bool is_trusted_ = false;

  struct {
    Series* series = nullptr;
    Extent source;
  } last_copy_;
  std::pair<const void*, const std::byte*> last_inspected_;  // A copy's site and source.
  const void* known_spin_ = nullptr;
};

}  // namespace belay
