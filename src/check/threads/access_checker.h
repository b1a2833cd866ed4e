#pragma once

#include "check/threads/site_summary.h"
#include "check/threads/thread_races.h"
#include "device/core.h"

namespace belay::simt {

// Gives checked steps their limits, and reads the logs that they leave.
class AccessChecker final : public ThreadObserver {
 public:
  // Without `checks` it only tells the core's observers what the threads touch.
  explicit AccessChecker(bool checks = true) : checks_(checks) {}

  void on_start(Core& core, std::span<const Site> sites, std::byte* frame,
                bool synchronises_by_hand) override;
  bool watch_row(uint32_t first_rank, uint32_t count, FunctionRef<void()> step) override;
  void on_step_end(std::span<const Site> sites, uint32_t first, uint32_t end) override;
  void on_barrier() override;
  void on_finish() override;
  const void* place_of(uint64_t site) const override { return states_[site].history.place; }

  Limits limits(uint64_t site, std::byte* base) {
    SiteState& state = states_[site];
    if (base != state.base || !state.has_limits) [[unlikely]]
      find_limits(site, base);
    return state.limits;
  }
  uint64_t check_row(uint64_t site, std::byte* base, std::byte* first, std::byte* second, std::byte* last);
  void read_log(uint64_t site, uint32_t first, uint32_t end);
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

  const Memory& memory_at(SiteState& state, std::byte* address) const;
  void find_limits(uint64_t site, std::byte* base);
  Extent tensor_at(const Site& site, std::byte* base) const;
  bool note(SiteState& state, Progression progression);
  bool note_scattered(SiteState& state, std::span<const uint64_t> entries);
  void report_refusal(uint64_t site, uint64_t entry);
  void report_overrun(SiteState& state, const Progression& progression);
  bool is_updated_atomically(Extent bytes);
  std::span<SiteState> states() { return std::span(states_).first(sites_.size()); }

  const bool checks_;
  Core* core_ = nullptr;
  std::span<const Site> sites_;
  std::byte* frame_ = nullptr;
  uint32_t first_rank_ = 0, thread_count_ = 0;  // Of the call to a step that is being made.
  bool goes_one_by_one_ = false;
  bool synchronises_by_hand_ = false;
  bool finds_races_ = false;
  uint32_t turn_ = 0;
  uint32_t remembered_ = 0;        // Progressions and scattered entries in all histories.
  std::vector<SiteState> states_;  // Never shrinks, so that their lists keep their room.
  std::vector<SiteHistory*> active_;
  ThreadRaces races_;
};

}  // namespace belay::simt
