#pragma once

#include "check/threads/outline_solver.h"
#include "check/threads/site_summary.h"
#include "check/threads/thread_races.h"
#include "device/core.h"

namespace belay::simt {

// Checks the regular accesses of steps beforehand. For the others it gives limits, and reads the logs.
class AccessChecker final : public ThreadObserver {
 public:
  // Without `checks` it only tells the core's observers what the threads touch.
  explicit AccessChecker(bool checks = true) : checks_(checks) {}

  void on_start(Core& core, std::span<const Site> sites, std::byte* frame, const void* closure,
                bool synchronises_by_hand) override;
  bool admit(const Outline& outline, const Box& threads, Probe probe) override;
  void read_logs(std::span<const Site> sites, const Box& threads, bool were_admitted) override;
  void on_step_end() override;
  void on_barrier() override;
  void on_finish() override;
  const void* place_of(uint64_t site) const override { return states_[site].history.place; }

  Limits limits(uint64_t site, std::byte* base) {
    SiteState& state = states_[site];
    if (base != state.base || !state.has_limits) [[unlikely]]
      find_limits(site, base);
    return state.limits;
  }
  void read_log(uint64_t site, uint32_t first, uint32_t end);
  void read_runs(uint64_t site, uint32_t count);
  void report_refusal(uint64_t site, uint64_t entry);
  void forget_if_long();
  void set_place(uint64_t site, const void* place) { states_[site].history.place = place; }

 private:
  // UB, one allocation, or the empty extent for what is neither.
  struct Memory {
    Extent extent;
    Extent readable;  // With the allocator's padding.
    Space space = Space::Global;
    bool is_freed = false;
  };

  struct SiteState {
    std::byte* base;
    bool has_limits;
    bool has_several_bases;
    bool has_reported;
    Limits limits;
    Extent bounds;  // What the limits stand for, in messages.
    Extent tensor;  // The part of UB that `base` was taken from.
    Memory memory;  // The latest that was looked up.
    SiteHistory history;
    SiteSummary summary;
  };

  const Memory& memory_at(SiteState& state, std::byte* address);
  void expect_writes(const Site& site, SiteState& state, const void* closure);
  bool may_race(const SiteState& state) const;
  bool is_for_summary_alone(const SiteState& state) const;
  bool is_for_bounds_alone(const SiteState& state) const;
  void find_limits(uint64_t site, std::byte* base);
  Extent tensor_at(const Site& site, std::byte* base) const;
  bool note(SiteState& state, const Lattice& lattice);
  bool note_scattered(SiteState& state, Entries log);
  std::optional<SiteSummary::Memory> plain_memory_of(SiteState& state, Extent touched);
  bool remember(SiteState& state, uint32_t count);
  void report_overrun(SiteState& state, const Lattice& lattice);
  bool is_updated_atomically(Extent bytes);
  std::span<SiteState> states() { return std::span(states_).first(sites_.size()); }

  const bool checks_;
  Core* core_ = nullptr;
  std::span<const Site> sites_;
  std::byte* frame_ = nullptr;
  bool synchronises_by_hand_ = false;
  bool finds_races_ = false;
  bool is_alone_ = false;                  // The kernel is one SIMT function, and no trace is taken.
  Memory latest_;                          // Of all sites.
  std::vector<const std::byte*> written_;  // The starts of the memories that threads may write.
  bool writes_anywhere_ = false;
  uint32_t turn_ = 0;
  uint32_t remembered_ = 0;        // Lattices, scattered entries and runs in all histories.
  std::vector<SiteState> states_;  // Never shrinks, so that their lists keep their room.
  std::vector<SiteHistory*> active_;
  OutlineSolver solver_;
  ThreadRaces races_;
};

}  // namespace belay::simt
