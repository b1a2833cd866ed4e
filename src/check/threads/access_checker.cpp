#include "check/threads/access_checker.h"

#include <cstring>

#include "check/operand_rules.h"
#include "check/threads/log_span.h"
#include "device/global_memory.h"
#include "numerics/scan.h"

namespace belay::simt {
namespace {

// After this many the histories are searched and forgotten, as at a barrier.
constexpr uint32_t kMostRemembered = 1 << 14;
// Entries are taken in stretches, as they come, where progressions are too short to be quicker.
constexpr uint32_t kStretchEntries = 256, kShortestQuickProgression = 32;
// Shorter ones still make a summary cover more.
constexpr uint32_t kShortestUsefulProgression = 4;

bool holds(Extent extent, const std::byte* address) {
  return extent.begin <= address && address < extent.end;
}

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

}  // namespace

void AccessChecker::on_start(Core& core, std::span<const Site> sites, std::byte* frame, const void* closure,
                             bool synchronises_by_hand) {
  core_ = &core;
  sites_ = sites;
  frame_ = frame;
  synchronises_by_hand_ = synchronises_by_hand && checks_;
  finds_races_ = !synchronises_by_hand && checks_;
  is_alone_ = finds_races_ && core.launch().grid.simt_threads.x != 0 && core.launch().observers.size() == 1;
  remembered_ = 0;
  latest_ = {};
  active_.clear();
  if (states_.size() < sites.size()) states_.resize(sites.size());
  for (const Site* site = sites.data(); SiteState& state : states()) {
    state.has_limits = state.has_several_bases = state.has_reported = false;
    state.memory = {};
    state.history.access = static_cast<Access>(site->access);
    state.history.bytes = site++->bytes;
    state.history.clear();
    state.summary.reset(core.id().block);
  }
  written_.clear();
  writes_anywhere_ = false;
  for (size_t index = 0; index < sites.size(); ++index) {
    if (states_[index].history.writes()) expect_writes(sites[index], states_[index], closure);
  }
}

void AccessChecker::expect_writes(const Site& site, SiteState& state, const void* closure) {
  std::byte* base = site.array_bytes != 0 ? core_->memory(Space::UB).begin : nullptr;
  if (site.base_place != Site::kNotInClosure)
    std::memcpy(&base, static_cast<const std::byte*>(closure) + site.base_place, sizeof base);
  const std::byte* const memory = base ? memory_at(state, base).extent.begin : nullptr;
  // An optional output may be null.
  writes_anywhere_ |= !memory && (base || site.base_place == Site::kNotInClosure);
  if (std::ranges::find(written_, memory) == written_.end()) written_.push_back(memory);
}

// Most reads are of memory that no thread writes.
bool AccessChecker::may_race(const SiteState& state) const {
  return finds_races_ &&
         (writes_anywhere_ || std::ranges::find(written_, state.memory.extent.begin) != written_.end());
}

const AccessChecker::Memory& AccessChecker::memory_at(SiteState& state, std::byte* address) {
  Memory& memory = state.memory;
  if (holds(memory.readable, address)) [[likely]]
    return memory;
  const Extent ub = core_->memory(Space::UB);
  if (holds({ub.begin, ub.begin + kLocalWindowBytes}, address)) return memory = {ub, ub, Space::UB};
  if (holds(latest_.readable, address)) return memory = latest_;
  const auto allocation = find_allocation(address);
  if (!allocation) return memory = {};
  std::byte* const begin = allocation->extent.begin;
  return memory = latest_ = {allocation->extent,
                             {begin, begin + allocation->readable_bytes},
                             Space::Global,
                             allocation->freed};
}

Extent AccessChecker::tensor_at(const Site& site, std::byte* base) const {
  const Grid& grid = core_->launch().grid;
  if (site.array_bytes == Site::kDynamicArray && grid.simt_threads.x != 0)
    return {base, base + grid.dynamic_ub_bytes};
  return core_->exposed_around(base).value_or(core_->memory(Space::UB));
}

void AccessChecker::find_limits(uint64_t index, std::byte* base) {
  const Site& site = sites_[index];
  SiteState& state = states_[index];
  state.has_several_bases = std::exchange(state.has_limits, true);
  state.base = base;
  const Memory& memory = memory_at(state, base);
  if (memory.space == Space::UB && !state.has_several_bases) state.tensor = tensor_at(site, base);
  const bool is_array = site.array_bytes != 0 && site.array_bytes != Site::kDynamicArray;
  state.bounds = is_array ? Extent{base, base + site.array_bytes} : memory.extent;
  const Extent reach = !is_array && state.history.access == Access::Read ? memory.readable : state.bounds;
  if (!checks_ || (!reach.begin && reinterpret_cast<uintptr_t>(base) >= kLowestAddress)) {
    // Nobody knows the bounds of the thread's own memory, or of the host's.
    state.limits = {kLowestAddress, kAddressMask - kLowestAddress};
  } else {
    const bool fits = !memory.is_freed && reach.size() >= site.bytes;
    state.limits = {reinterpret_cast<uint64_t>(reach.begin), fits ? reach.size() - site.bytes + 1 : 0};
  }
}

bool AccessChecker::admit(const Outline& outline, const Box& threads, Probe probe) {
  const auto is_in_bounds = [&](const OutlineSolver::Accesses& accesses) {
    const auto [begin, span] = limits(accesses.site, accesses.base);
    const Extent starts = accesses.lattice.hull(0);
    return reinterpret_cast<uint64_t>(starts.begin) - begin < span &&
           reinterpret_cast<uint64_t>(starts.end) - begin < span;
  };
  if (!solver_.solve(outline, threads, probe, turn_) ||
      !std::ranges::all_of(solver_.accesses(), is_in_bounds))
    return false;
  for (const auto& accesses : solver_.accesses()) {
    SiteState& state = states_[accesses.site];
    if (sites_[accesses.site].is_logged() && !is_for_bounds_alone(state)) note(state, accesses.lattice);
  }
  return true;
}

void AccessChecker::read_logs(std::span<const Site> sites, const Box& threads, bool were_admitted) {
  for (const Site& site : sites) {
    if (static_cast<SiteKind>(site.kind) == SiteKind::Once && site.is_logged() &&
        !(were_admitted && site.is_regular))
      read_log(&site - sites_.data(), threads.first_rank, threads.end_rank());
  }
}

void AccessChecker::on_step_end() {
  forget_if_long();
  ++turn_;
}

// If the threads are all that the kernel has, what they only read concerns no pipe or core either.
bool AccessChecker::is_for_bounds_alone(const SiteState& state) const {
  return is_alone_ && state.history.access == Access::Read && is_for_summary_alone(state);
}

// Whether nothing but the summary can learn from more of the site's addresses.
bool AccessChecker::is_for_summary_alone(const SiteState& state) const {
  return !state.has_several_bases && state.memory.space == Space::Global && state.memory.extent.begin &&
         !may_race(state);
}

void AccessChecker::read_log(uint64_t site, uint32_t first, uint32_t end) {
  const auto* const log = reinterpret_cast<const uint64_t*>(frame_ + sites_[site].log);
  SiteState& state = states_[site];
  if (is_for_bounds_alone(state) && !has_refusal({log + first, log + end})) return;
  for (uint32_t irregular_end = 0; first < end;) {
    if (!is_made(log[first])) {
      if (log[first] != 0) report_refusal(site, log[first]);
      first += count_in_step(log + first, 0, end - first);
      continue;
    }
    const Lattice::Axis progression = progression_at(log + first, end - first);
    const uint32_t stretch = std::min(end - first, kStretchEntries);
    const uint32_t shortest =
        state.summary.is_full() ? kShortestQuickProgression : kShortestUsefulProgression;
    if (progression.count < std::min(shortest, stretch) && first >= irregular_end) {
      irregular_end = first + stretch;
      if (note_scattered(state, {log + first, stretch})) first = irregular_end;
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

void AccessChecker::read_runs(uint64_t site, uint32_t count) {
  const auto& runs = *reinterpret_cast<const RunLog*>(frame_ + sites_[site].log);
  SiteState& state = states_[site];
  if (count == 0 || is_for_bounds_alone(state) || (state.summary.is_full() && is_for_summary_alone(state)))
    return;
  SiteHistory& history = state.history;
  const LogSpan span = span_of(runs, count, history.bytes);
  const auto memory = plain_memory_of(state, span.hull);
  if (!memory) {
    for (uint32_t index = 0; index < count; ++index) note(state, lattice_of_run(runs, index, turn_));
    return;
  }
  state.summary.add(runs, count, span, history.bytes, *memory);
  if (remember(state, count)) history.add(runs, count, span, turn_);
}

// Returns whether the history is to take so many more lattices, entries or runs.
bool AccessChecker::remember(SiteState& state, uint32_t count) {
  if (!may_race(state)) return false;
  if (!state.history.hull.begin) active_.push_back(&state.history);
  remembered_ += count;
  return true;
}

void AccessChecker::forget_if_long() {
  if (remembered_ > kMostRemembered) on_barrier();
}

// Returns false if the lattice leaves the memory in which it starts.
inline bool AccessChecker::note(SiteState& state, const Lattice& lattice) {
  SiteHistory& history = state.history;
  const Extent touched = lattice.hull(history.bytes);
  const Memory& memory = memory_at(state, touched.begin);
  if (!memory.readable.contains(touched)) [[unlikely]]
    return !memory.extent.begin && !memory_at(state, touched.end - 1).extent.begin;
  if (memory.space == Space::UB && !state.tensor.contains(touched)) report_overrun(state, lattice);
  if (!state.summary.is_full())
    state.summary.add(lattice, history.bytes, {memory.extent.begin, memory.space});
  if (remember(state, 1)) history.add(lattice, touched);
  return true;
}

// Gives nothing unless the bytes lie in one memory, and need no report.
std::optional<SiteSummary::Memory> AccessChecker::plain_memory_of(SiteState& state, Extent touched) {
  const Memory& memory = memory_at(state, touched.begin);
  const bool may_overrun =
      memory.space == Space::UB && !state.has_several_bases && !state.tensor.contains(touched);
  if (may_overrun || !memory.readable.contains(touched)) return std::nullopt;
  return SiteSummary::Memory{memory.extent.begin, memory.space};
}

// Returns false, having done nothing, if the entries must be looked at one by one. The first is not empty.
bool AccessChecker::note_scattered(SiteState& state, Entries log) {
  if (!state.summary.takes_scattered() && is_for_summary_alone(state)) return !has_refusal(log);
  SiteHistory& history = state.history;
  const Entries entries = history.begin_stretch(log);
  const LogSpan span = span_of(entries, history.bytes);
  const auto memory = span.has_refusal ? std::nullopt : plain_memory_of(state, span.hull);
  if (memory) state.summary.add(entries, history.bytes, *memory);
  memory&& remember(state, entries.size()) ? history.end_stretch(span, turn_) : history.drop_stretch();
  return memory.has_value();
}

void AccessChecker::report_refusal(uint64_t site, uint64_t entry) {
  SiteState& state = states_[site];
  if (std::exchange(state.has_reported, true)) return;
  // The entry has lost the upper bits of its address, which may lie far below the base.
  constexpr int kLostBits = 64 - kRankShift;
  std::byte* const address =
      state.base + (static_cast<int64_t>(uint64_t(address_in(entry) - state.base) << kLostBits) >> kLostBits);
  const Extent bytes{address, address + state.history.bytes}, bounds = state.bounds;
  const Memory& memory = memory_at(state, state.base);
  const char* const whole = sites_[site].array_bytes != 0 && bounds.size() != memory.extent.size()
                                ? "an array"
                            : memory.space == Space::UB ? "a UB"
                                                        : "an allocation";
  const std::string how = !bounds.begin     ? "through a null pointer"
                          : memory.is_freed ? fmt::format("in a freed allocation of {} bytes", bounds.size())
                          : address < bounds.begin
                              ? fmt::format("{} bytes before the start of {} of {} bytes",
                                            bounds.begin - address, whole, bounds.size())
                              : fmt::format("{} bytes past the end of {} of {} bytes", bytes.end - bounds.end,
                                            whole, bounds.size());
  report(*core_, {Rule::OutOfBounds, Severity::Error, state.history.place,
                  fmt::format("thread {} {} {}, {}", rank_in(entry), state.history.verb(),
                              describe_bytes(*core_, bytes, state.base), how)});
}

// A warning, because nothing says that a pointer was meant to stay inside the tensor that it came from.
void AccessChecker::report_overrun(SiteState& state, const Lattice& lattice) {
  if (state.has_several_bases || state.has_reported) return;
  lattice.for_each_start(0, [&](uint64_t entry) {
    std::byte* const address = address_in(entry);
    const Extent bytes{address, address + state.history.bytes};
    if (state.tensor.contains(bytes)) return true;
    report(*core_, {Rule::OutOfBounds, Severity::Warning, state.history.place,
                    fmt::format("thread {} {} {}, outside the buffer at {}", rank_in(entry),
                                state.history.verb(), describe_bytes(*core_, bytes, address),
                                describe_bytes(*core_, state.tensor, address))});
    return false;
  });
  state.tensor = core_->memory(Space::UB);
}

void AccessChecker::on_barrier() {
  races_.search(*core_, active_);
  for (SiteHistory* history : active_) history->clear();
  active_.clear();
  remembered_ = 0;
}

bool AccessChecker::is_updated_atomically(Extent bytes) {
  return std::ranges::any_of(states(), [&](const SiteState& state) {
    return state.history.access == Access::Atomic && state.memory.extent.overlaps(bytes);
  });
}

void AccessChecker::on_finish() {
  on_barrier();
  for (size_t index = 0; index < sites_.size(); ++index) {
    const SiteState& state = states_[index];
    const SiteSummary& summary = states_[index + sites_[index].store_ahead].summary;
    if (summary.is_empty()) continue;
    const Call call("a SIMT thread", state.history.place, core_);
    const Access access = state.history.writes() ? Access::Write : state.history.access;
    summary.announce(call, access, Space::UB);
    // Programs take a look at a value to see whether an atomic update is worth making.
    const bool is_look = checks_ && access == Access::Read && is_updated_atomically(state.memory.extent);
    if (!synchronises_by_hand_ && !is_look) summary.announce(call, access, Space::Global);
  }
}

Limits belay_simt_limits(ThreadObserver& observer, uint64_t site, std::byte* base) {
  return checker_of(observer).limits(site, base);
}

void belay_simt_flush(ThreadObserver& observer, uint64_t site, uint64_t entries) {
  checker_of(observer).read_log(site, 0, entries);
  checker_of(observer).forget_if_long();
}

void belay_simt_flush_runs(ThreadObserver& observer, uint64_t site, uint64_t runs) {
  checker_of(observer).read_runs(site, runs);
  checker_of(observer).forget_if_long();
}

void belay_simt_refuse(ThreadObserver& observer, uint64_t site, uint64_t entry) {
  checker_of(observer).report_refusal(site, entry);
}

void belay_simt_place(ThreadObserver& observer, uint64_t site) {
  checker_of(observer).set_place(site, __builtin_return_address(0));
}

}  // namespace belay::simt
