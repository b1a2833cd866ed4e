#pragma once

#include <array>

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
  void add_copy(const Call& call, Pipe pipe, Extent bytes, Effect effect, std::byte* allocation);
  // Returns the series for add_next. It stays in place until the number of series changes.
  Series& add_scalar(const Call& call, const Touch& touch);
  static void add_next(Series& series, Extent bytes) {
    series.ranges.add(bytes);
    series.last = hull_of(series.last, bytes);
  }

  size_t series_count() const { return batch_.size(); }

  // The core's last instruction copied global memory in, and its scalar unit now reads the copy.
  void note_copy_inspected();
  void note_cache_flush() { has_flushed_cache_ = true; }

  void signal(const Sync& sync);
  void wait(const Sync& sync);
  void finish() { races_->publish_last(*core_, batch_); }

 private:
  void publish();
  Series& add(const Call& call, Pipe pipe, const Touch& touch, bool is_cached, Series::Role role);

  void note_copy_in(const Series& series, Extent source) {
    last_copy_ = {series.site, source, size_t(&series - batch_.data())};
  }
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
  bool used_scalar_atomic_ = false;

  struct CopyIn {
    const void* site = nullptr;
    Extent source;
    size_t series = 0;
  };
  CopyIn last_copy_, last_inspected_;
  const void* known_spin_ = nullptr;
};

}  // namespace belay
