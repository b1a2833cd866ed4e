#pragma once

#include "device/core.h"
#include "instructions/simt/site_summary.h"
#include "instructions/simt/thread_races.h"

namespace belay::simt {

// Gives checked steps their limits, and reads the logs that they leave.
class AccessChecker {
 public:
  void start(const Call& call, const Program& program, std::byte* frame, const void* closure);
  // The threads with these ranks have been through the stop's step.
  void end_step(const CompiledStop& stop, uint32_t first, uint32_t end);
  void pass_barrier();
  void finish();
  void move_closure(const void* closure) { closure_ = closure; }

  Limits limits(uint64_t site, std::byte* base) {
    SiteState& state = sites_[site];
    if (base != state.base || !state.has_limits) [[unlikely]]
      find_limits(site, base);
    return state.limits;
  }
  // Runs the checked step on threads of one row.
  void run(Step step, uint32_t first_x, uint32_t end_x, uint32_t y, uint32_t z, uint32_t row);
  uint64_t check_row(uint64_t site, std::byte* base, std::byte* first, std::byte* second, std::byte* last);
  void read_log(uint64_t site, uint32_t first, uint32_t end);
  const void* place_of(uint64_t site) const { return sites_[site].history.place; }
  void set_place(uint64_t site, const void* place) { sites_[site].history.place = place; }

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
  std::span<SiteState> sites() { return std::span(sites_).first(program_->site_count); }

  Core* core_ = nullptr;
  const Program* program_ = nullptr;
  std::byte* frame_ = nullptr;
  const void* closure_ = nullptr;
  uint32_t first_rank_ = 0, thread_count_ = 0;  // Of the call to a step that is being made.
  bool goes_one_by_one_ = false;
  bool finds_races_ = false;
  uint32_t turn_ = 0;
  uint32_t remembered_ = 0;       // Progressions and scattered entries in all histories.
  std::vector<SiteState> sites_;  // Never shrinks, so that their lists keep their room.
  std::vector<SiteHistory*> active_;
  ThreadRaces races_;
};

}  // namespace belay::simt
