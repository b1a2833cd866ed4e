#pragma once

#include "check/threads/outline_solver.h"
#include "check/threads/site_bounds.h"
#include "check/threads/site_summary.h"
#include "check/threads/thread_races.h"

namespace belay::simt {

// Follows the regular accesses of steps beforehand, and the others from their logs. They go into histories,
// for races between the threads, and into summaries, for races with pipes and other cores.
class AccessChecker final : public ThreadObserver {
 public:
  // Without `checks` it only tells the core's observers what the threads touch.
  explicit AccessChecker(bool checks = true) : checks_(checks) {}

  // Without a trace, observers are not told what no rule needs.
  void set_traced(bool is_traced) { is_traced_ = is_traced; }

  void on_start(Core& core, std::span<const Site> sites, std::byte* frame, const void* closure,
                bool synchronises_by_hand) override;
  bool admit(const Outline& outline, const Box& threads, Probe probe) override;
  void read_logs(std::span<const Site> sites, const Box& threads, bool were_admitted) override;
  void on_step_end() override;
  void on_barrier() override;
  void on_finish() override;
  const void* place_of(uint64_t site) const override { return states_[site].bounds.place; }

  SiteBounds& bounds_of(uint64_t site) { return states_[site].bounds; }
  void set_place(uint64_t site, const void* place) {
    states_[site].history.place = bounds_of(site).place = place;
  }
  void flush_entries(uint64_t site, uint32_t count);
  void flush_runs(uint64_t site, uint32_t count);

 private:
  struct SiteState {
    SiteBounds bounds;
    SiteHistory history;
    SiteSummary summary;
  };

  template <class Log>
  const Log* log_of(uint64_t site) const {
    return reinterpret_cast<const Log*>(frame_ + sites_[site].log);
  }

  bool keeps_history(const SiteState& state) const;
  bool is_for_summary_alone(const SiteState& state) const;
  bool is_for_bounds_alone(const SiteState& state) const;

  void note_log(SiteState& state, Entries log);
  void note_runs(SiteState& state, const RunLog& runs, uint32_t count);
  void note_gated(SiteState& state, const Lattice& lattice, const uint8_t* gate, const Box& threads);
  bool note(SiteState& state, const Lattice& lattice);
  bool note_scattered(SiteState& state, Entries log);
  bool remember(SiteState& state, uint32_t count);
  void forget_if_long();
  bool is_updated_atomically(Extent bytes);
  std::span<SiteState> states() { return std::span(states_).first(sites_.size()); }

  const bool checks_;
  Memories memories_;
  std::span<const Site> sites_;
  std::byte* frame_ = nullptr;
  bool synchronises_by_hand_ = false;
  bool finds_races_ = false;
  bool is_traced_ = true;
  bool is_alone_ = false;  // The kernel is one SIMT function, and no trace is taken.
  uint32_t turn_ = 0;
  uint32_t remembered_ = 0;        // Lattices, scattered entries and runs in all histories.
  std::vector<SiteState> states_;  // Never shrinks, so that their lists keep their room.
  std::vector<SiteHistory*> active_;
  OutlineSolver solver_;
  ThreadRaces races_;
};

}  // namespace belay::simt
