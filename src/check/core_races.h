#pragma once

#include <map>
#include <mutex>
#include <set>
#include <span>

#include "check/byte_set.h"
#include "check/last_series.h"
#include "device/core.h"

namespace belay {

// Finds accesses to global memory by different cores that nothing orders. Each core hands in its accesses
// before it signals or waits, so whichever of two is handed in second can tell whether it follows the first.
class CoreRaces {
 public:
  ViewExchange& views() { return views_; }

  // Takes the series over. `is_first` says that the core has handed in none before.
  void publish(const Core& core, std::vector<Series>& batch, bool is_first);

  // The same as the core returns.
  void publish_last(const Core& core, std::vector<Series>& batch) {
    last_series_.add(CoreLabel(core), batch);
  }

  // A core read the same flags twice running at `site`, or it polled or used a scalar atomic.
  void note_spin(const void* site);
  void note_hand_synchronised(const Core& core);

  // After the launch: each race, as a fault of the higher-numbered core.
  void for_each_race(FunctionRef<void(const CoreLabel&, const Fault&)> visit);

 private:
  struct Published {
    Extent hull;  // Widened to cache lines if the series is cached.
    CoreLabel core;
    bool is_indexed;
    Series series;
  };

  // The accesses with one effect to one allocation. The set rules out nearly every series without a search.
  struct Accesses {
    std::vector<Published> all;
    ByteSet bytes;
    size_t unindexed = 0;
  };
  using History = std::array<Accesses, kEffectCount>;

  struct Party {
    CoreLabel core;
    const void* site;
    const char* api;
    Pipe pipe;
    Effect effect;
    Series::Role role;
    bool after_flag;
  };
  struct Race {
    Party first, second;  // By core.
    Extent bytes;
    const std::byte* base;
    bool shares_only_a_line;
  };

  static Published published(const CoreLabel& core, Series&& series);
  void admit(std::span<Published> fresh, bool may_merge);
  void admit_last();
  void check(History& history, const Published& fresh);
  void compare(const Published& fresh, const std::vector<Published>& others);
  static void insert(History& history, Published&& fresh, bool may_merge);
  bool is_flag(const Party& party) const;

  ViewExchange views_;
  std::mutex mutex_;
  LastSeries last_series_;
  std::map<const std::byte*, History> histories_;
  // By both cores and both sites. Of several, the one at the lowest address is kept.
  std::map<std::tuple<uint32_t, uint32_t, const void*, const void*, bool, bool>, Race> races_;
  std::set<const void*> spin_sites_;
  std::set<uint32_t> hand_synchronised_;
  ByteSet scratch_;
};

}  // namespace belay
