#include "check/threads/access_checker.h"

#include "numerics/scan.h"

namespace belay::simt {
namespace {

// After this many the histories are searched and forgotten, as at a barrier.
constexpr uint32_t kMostRemembered = 1 << 14;
// Entries are taken in stretches, as they come, where progressions are too short to be quicker.
constexpr uint32_t kStretchEntries = 256, kShortestQuickProgression = 32;
// Shorter ones still make a summary cover more.
constexpr uint32_t kShortestUsefulProgression = 4;

// No other observer watches threads.
AccessChecker& checker_of(ThreadObserver& observer) { return static_cast<AccessChecker&>(observer); }

bool is_made(uint64_t entry) { return static_cast<int64_t>(entry) > 0; }

// The entries from the first on that go up in equal steps.
Lattice::Axis progression_at(const uint64_t* entries, uint32_t count) {
  if (count == 1 || !is_made(entries[1])) return Lattice::kSingle;
  const uint64_t step = entries[1] - entries[0];
  const bool goes_on = count > 2 && entries[2] - entries[1] == step;
  return {address_in(entries[1]) - address_in(entries[0]),
          static_cast<int32_t>(rank_in(entries[1]) - rank_in(entries[0])),
          goes_on ? count_in_step(entries, step, count) : 2};
}

// Whether the bytes lie in one memory, and need no report.
bool are_plain(SiteBounds& bounds, Extent bytes) {
  return bounds.is_one_memory(bytes) && !bounds.overruns(bytes);
}

SiteSummary::Memory memory_of(const SiteBounds& bounds) {
  return {bounds.memory().extent.begin, bounds.memory().space};
}

}  // namespace

void AccessChecker::on_start(Core& core, std::span<const Site> sites, std::byte* frame, const void* closure,
                             bool synchronises_by_hand) {
  memories_.reset(core, sites, closure);
  sites_ = sites;
  frame_ = frame;
  synchronises_by_hand_ = synchronises_by_hand && checks_;
  finds_races_ = !synchronises_by_hand && checks_;
  is_alone_ = !is_traced_ && core.launch().grid.simt_threads.x != 0;
  remembered_ = 0;
  active_.clear();
  if (states_.size() < sites.size()) states_.resize(sites.size());
  for (const Site* site = sites.data(); SiteState& state : states()) {
    state.bounds.reset(memories_, *site, checks_);
    state.history.access = static_cast<Access>(site->access);
    state.history.bytes = site++->bytes;
    state.history.clear();
    state.summary.reset(core.id().block);
  }
}

// Most reads are of memory that no thread writes.
bool AccessChecker::keeps_history(const SiteState& state) const {
  return finds_races_ && state.bounds.memory().may_be_written;
}

bool AccessChecker::is_for_summary_alone(const SiteState& state) const {
  return state.bounds.is_one_allocation() && !keeps_history(state);
}

// If the threads are all that the kernel has, what they only read concerns no pipe or core either.
bool AccessChecker::is_for_bounds_alone(const SiteState& state) const {
  return is_alone_ && state.history.access == Access::Read && is_for_summary_alone(state);
}

bool AccessChecker::admit(const Outline& outline, const Box& threads, Probe probe) {
  const auto is_in_bounds = [&](const OutlineSolver::Accesses& accesses) {
    const auto [begin, span] = bounds_of(accesses.site).limits(accesses.base);
    const Extent starts = accesses.lattice.hull(0);
    return reinterpret_cast<uint64_t>(starts.begin) - begin < span &&
           reinterpret_cast<uint64_t>(starts.end) - begin < span;
  };
  if (!solver_.solve(outline, threads, probe, turn_) ||
      !std::ranges::all_of(solver_.accesses(), is_in_bounds))
    return false;
  for (const auto& [site, base, lattice] : solver_.accesses()) {
    if (sites_[site].is_logged() && !sites_[site].is_gated && !is_for_bounds_alone(states_[site]))
      note(states_[site], lattice);
  }
  return true;
}

void AccessChecker::read_logs(std::span<const Site> sites, const Box& threads, bool were_admitted) {
  for (const Site& site : sites) {
    if (static_cast<SiteKind>(site.kind) != SiteKind::Once || !site.is_logged() ||
        (were_admitted && site.is_regular))
      continue;
    const uint64_t index = &site - sites_.data();
    note_log(states_[index],
             Entries(log_of<uint64_t>(index), threads.end_rank()).subspan(threads.first_rank));
  }
  if (!were_admitted) return;
  for (const auto& [site, base, lattice] : solver_.accesses()) {
    if (sites_[site].is_gated && !is_for_bounds_alone(states_[site]))
      note_gated(states_[site], lattice, log_of<uint8_t>(site), threads);
  }
}

void AccessChecker::flush_entries(uint64_t site, uint32_t count) {
  note_log(states_[site], {log_of<uint64_t>(site), count});
  forget_if_long();
}

void AccessChecker::flush_runs(uint64_t site, uint32_t count) {
  if (count > 0) note_runs(states_[site], *log_of<RunLog>(site), count);
  forget_if_long();
}

void AccessChecker::on_step_end() {
  forget_if_long();
  ++turn_;
}

void AccessChecker::note_log(SiteState& state, Entries log) {
  if (is_for_bounds_alone(state) && !has_refusal(log)) return;
  for (uint32_t first = 0, end = log.size(), irregular_end = 0; first < end;) {
    if (!is_made(log[first])) {
      if (log[first] != 0) state.bounds.report_refusal(log[first]);
      first += count_in_step(&log[first], 0, end - first);
      continue;
    }
    const Lattice::Axis progression = progression_at(&log[first], end - first);
    const uint32_t stretch = std::min(end - first, kStretchEntries);
    const uint32_t shortest =
        state.summary.is_full() ? kShortestQuickProgression : kShortestUsefulProgression;
    if (progression.count < std::min(shortest, stretch) && first >= irregular_end) {
      irregular_end = first + stretch;
      if (note_scattered(state, log.subspan(first, stretch))) first = irregular_end;
      continue;
    }
    Lattice entries(log[first], turn_);
    entries.repeat(progression);
    if (note(state, entries)) [[likely]] {
      first += progression.count;
    } else {
      note(state, {log[first++], turn_});
    }
  }
}

void AccessChecker::note_runs(SiteState& state, const RunLog& runs, uint32_t count) {
  if (is_for_bounds_alone(state) || (state.summary.is_full() && is_for_summary_alone(state))) return;
  SiteHistory& history = state.history;
  const LogSpan span = span_of(runs, count, history.bytes);
  if (history.has_single_entries() || !are_plain(state.bounds, span.hull)) {
    for (uint32_t index = 0; index < count; ++index) note(state, lattice_of_run(runs, index, turn_));
    return;
  }
  state.summary.add(runs, count, span, history.bytes, memory_of(state.bounds));
  if (remember(state, count)) history.add(runs, count, span, turn_);
}

// Of the lattice's accesses, only those were made whose thread has a 1 in `gate`.
void AccessChecker::note_gated(SiteState& state, const Lattice& lattice, const uint8_t* gate,
                               const Box& threads) {
  const std::span<const uint8_t> flags(gate + threads.first_rank, gate + threads.end_rank());
  if (count_equal(flags.data(), 1, flags.size()) == flags.size()) {
    if (flags[0]) note(state, lattice);
    return;
  }
  SiteHistory& history = state.history;
  const Extent touched = lattice.hull(history.bytes);
  if (!are_plain(state.bounds, touched) || state.summary.takes_scattered()) {
    lattice.for_each_made(gate, [&](Entries made) { note_log(state, made); });
    return;
  }
  if (remember(state, 1 + flags.size() / sizeof(uint64_t)))
    history.add(lattice, touched, flags, threads.first_rank);
}

// Returns false if the lattice leaves the memory in which it starts.
inline bool AccessChecker::note(SiteState& state, const Lattice& lattice) {
  auto& [bounds, history, summary] = state;
  const Extent touched = lattice.hull(history.bytes);
  if (!bounds.is_one_memory(touched)) [[unlikely]]
    return !bounds.is_known(touched.begin) && !bounds.is_known(touched.end - 1);
  if (bounds.overruns(touched)) bounds.report_overrun(lattice);
  if (!summary.is_full()) summary.add(lattice, history.bytes, memory_of(bounds));
  if (remember(state, 1)) history.add(lattice, touched);
  return true;
}

// Returns false, having done nothing, if the entries must be looked at one by one. The first is not empty.
bool AccessChecker::note_scattered(SiteState& state, Entries log) {
  auto& [bounds, history, summary] = state;
  if (!summary.takes_scattered() && is_for_summary_alone(state)) return !has_refusal(log);
  if (history.has_runs()) return false;
  const Entries entries = history.begin_stretch(log);
  const LogSpan span = span_of(entries, history.bytes);
  const bool is_plain = !span.has_refusal && are_plain(bounds, span.hull);
  if (is_plain) summary.add(entries, history.bytes, memory_of(bounds));
  if (is_plain && remember(state, entries.size())) {
    history.end_stretch(span, turn_);
  } else {
    history.drop_stretch();
  }
  return is_plain;
}

// Returns whether the history is to take so many more lattices, entries or runs.
bool AccessChecker::remember(SiteState& state, uint32_t count) {
  if (!keeps_history(state)) return false;
  if (!state.history.hull.begin) active_.push_back(&state.history);
  remembered_ += count;
  return true;
}

void AccessChecker::forget_if_long() {
  if (remembered_ > kMostRemembered) on_barrier();
}

void AccessChecker::on_barrier() {
  races_.search(memories_.core(), active_);
  for (SiteHistory* history : active_) history->clear();
  active_.clear();
  remembered_ = 0;
}

bool AccessChecker::is_updated_atomically(Extent bytes) {
  return std::ranges::any_of(states(), [&](const SiteState& state) {
    return state.history.access == Access::Atomic && state.bounds.memory().extent.overlaps(bytes);
  });
}

void AccessChecker::on_finish() {
  on_barrier();
  for (size_t index = 0; index < sites_.size(); ++index) {
    const SiteState& state = states_[index];
    const SiteSummary& summary = states_[index + sites_[index].store_ahead].summary;
    // Whatever races with a load also races with the store that follows it, so only a trace needs both.
    if (summary.is_empty() || (!is_traced_ && !sites_[index].is_logged())) continue;
    const Call call("a SIMT thread", state.bounds.place, &memories_.core());
    const Access access = state.history.writes() ? Access::Write : state.history.access;
    summary.announce(call, access, Space::UB);
    // Programs take a look at a value to see whether an atomic update is worth making.
    const bool is_look =
        checks_ && access == Access::Read && is_updated_atomically(state.bounds.memory().extent);
    if (!synchronises_by_hand_ && !is_look) summary.announce(call, access, Space::Global);
  }
}

Limits belay_simt_limits(ThreadObserver& observer, uint64_t site, std::byte* base) {
  return checker_of(observer).bounds_of(site).limits(base);
}

void belay_simt_flush(ThreadObserver& observer, uint64_t site, uint64_t entries) {
  checker_of(observer).flush_entries(site, entries);
}

void belay_simt_flush_runs(ThreadObserver& observer, uint64_t site, uint64_t runs) {
  checker_of(observer).flush_runs(site, runs);
}

void belay_simt_refuse(ThreadObserver& observer, uint64_t site, uint64_t entry) {
  checker_of(observer).bounds_of(site).report_refusal(entry);
}

void belay_simt_place(ThreadObserver& observer, uint64_t site) {
  checker_of(observer).set_place(site, __builtin_return_address(0));
}

}  // namespace belay::simt
