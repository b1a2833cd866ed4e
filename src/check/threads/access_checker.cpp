#include "check/threads/access_checker.h"

#include "check/operand_rules.h"
#include "check/threads/log_span.h"
#include "device/global_memory.h"
#include "numerics/scan.h"

namespace belay::simt {
namespace {

// After this many the histories are searched and forgotten, as at a barrier.
constexpr uint32_t kMostRemembered = 1 << 14;
// Where progressions are shorter than the first, it is quicker to take stretches of entries as they come.
constexpr uint32_t kShortProgression = 4, kStretchEntries = 256;

bool holds(Extent extent, const std::byte* address) {
  return extent.begin <= address && address < extent.end;
}

// No other observer watches threads.
AccessChecker& checker_of(ThreadObserver& observer) { return static_cast<AccessChecker&>(observer); }

bool is_made(uint64_t entry) { return static_cast<int64_t>(entry) > 0; }

Progression progression_at(const uint64_t* entries, uint32_t count, uint32_t turn) {
  if (count == 1 || !is_made(entries[1])) return {entries[0], 0, 1, turn};
  const uint64_t step = entries[1] - entries[0];
  const bool goes_on = count > 2 && entries[2] - entries[1] == step;
  return {entries[0], step, goes_on ? count_in_step(entries, step, count) : 2, turn};
}

}  // namespace

void AccessChecker::on_start(Core& core, std::span<const Site> sites, std::byte* frame,
                             bool synchronises_by_hand) {
  core_ = &core;
  sites_ = sites;
  frame_ = frame;
  synchronises_by_hand_ = synchronises_by_hand && checks_;
  finds_races_ = !synchronises_by_hand && checks_;
  remembered_ = 0;
  active_.clear();
  if (states_.size() < sites.size()) states_.resize(sites.size());
  for (const Site* site = sites.data(); SiteState& state : states()) {
    state.has_limits = state.has_several_bases = state.has_reported = false;
    state.memory = {};
    state.history.access = static_cast<Access>(site->access);
    state.history.bytes = site++->bytes;
    state.history.clear();
    state.summary.clear();
  }
}

const AccessChecker::Memory& AccessChecker::memory_at(SiteState& state, std::byte* address) const {
  Memory& memory = state.memory;
  if (holds(memory.readable, address)) [[likely]]
    return memory;
  const Extent ub = core_->memory(Space::UB);
  if (holds({ub.begin, ub.begin + kLocalWindowBytes}, address)) return memory = {ub, ub, Space::UB};
  const auto allocation = find_allocation(address);
  if (!allocation) return memory = {};
  std::byte* const begin = allocation->extent.begin;
  return memory = {allocation->extent,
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

bool AccessChecker::watch_row(uint32_t first_rank, uint32_t count, FunctionRef<void()> step) {
  first_rank_ = first_rank;
  thread_count_ = count;
  step();
  return !std::exchange(goes_one_by_one_, false);
}

uint64_t AccessChecker::check_row(uint64_t site, std::byte* base, std::byte* first, std::byte* second,
                                  std::byte* last) {
  const auto [begin, span] = limits(site, base);
  const auto address = reinterpret_cast<uint64_t>(first),
             stride = reinterpret_cast<uint64_t>(second) - address;
  const uint64_t rank = uint64_t{first_rank_} << kRankShift, end = address + stride * (thread_count_ - 1);
  if (address - begin < span && end - begin < span && end == reinterpret_cast<uint64_t>(last)) [[likely]] {
    note(states_[site], {address | rank, stride + (uint64_t{1} << kRankShift), thread_count_, turn_});
    return 0;
  }
  goes_one_by_one_ = thread_count_ > 1;
  if (goes_one_by_one_) return kOneByOne;
  report_refusal(site, (address & kAddressMask) | rank);
  std::byte* const stand_in = frame_ + sites_[site].log;
  std::fill_n(stand_in, sites_[site].bytes, kPoison);
  return reinterpret_cast<uint64_t>(stand_in) - address;
}

void AccessChecker::on_step_end(std::span<const Site> sites, uint32_t first, uint32_t end) {
  for (const Site& site : sites) {
    if (static_cast<SiteKind>(site.kind) == SiteKind::Once) read_log(&site - sites_.data(), first, end);
  }
  if (remembered_ > kMostRemembered) on_barrier();
  ++turn_;
}

void AccessChecker::read_log(uint64_t site, uint32_t first, uint32_t end) {
  const auto* const log = reinterpret_cast<const uint64_t*>(frame_ + sites_[site].log);
  SiteState& state = states_[site];
  for (uint32_t irregular_end = 0; first < end;) {
    if (!is_made(log[first])) {
      if (log[first] != 0) report_refusal(site, log[first]);
      first += count_in_step(log + first, 0, end - first);
      continue;
    }
    const Progression progression = progression_at(log + first, end - first, turn_);
    const uint32_t stretch = std::min(end - first, kStretchEntries);
    if (progression.count < std::min(kShortProgression, stretch) && first >= irregular_end) {
      irregular_end = first + stretch;
      if (note_scattered(state, {log + first, stretch})) first = irregular_end;
    } else if (note(state, progression)) [[likely]] {
      first += progression.count;
    } else {
      note(state, {log[first++], 0, 1, turn_});
    }
  }
  if (remembered_ > kMostRemembered) on_barrier();
}

// Returns false if the progression leaves the memory in which it starts.
inline bool AccessChecker::note(SiteState& state, Progression progression) {
  SiteHistory& history = state.history;
  const Extent touched = progression.hull(history.bytes);
  const Memory& memory = memory_at(state, touched.begin);
  if (!memory.readable.contains(touched)) [[unlikely]]
    return !memory.extent.begin && !memory_at(state, touched.end - 1).extent.begin;
  if (memory.space == Space::UB && !state.tensor.contains(touched)) report_overrun(state, progression);
  if (!state.summary.is_full())
    state.summary.add(progression, touched, history.bytes, {memory.extent.begin, memory.space});
  if (!finds_races_) return true;
  if (!history.hull.begin) active_.push_back(&history);
  // One thread that keeps to one place counts once.
  history.add(progression.step == 0 ? Progression{progression.first, 0, 1, turn_} : progression, touched);
  ++remembered_;
  return true;
}

// Returns false, having done nothing, unless the entries all lie in one memory and none needs a report.
bool AccessChecker::note_scattered(SiteState& state, std::span<const uint64_t> entries) {
  SiteHistory& history = state.history;
  const auto [lowest, highest, has_refusal] = span_of(entries.data(), entries.size());
  const Extent touched{address_in(lowest), address_in(highest) + history.bytes};
  const Memory& memory = memory_at(state, touched.begin);
  const bool may_overrun =
      memory.space == Space::UB && !state.has_several_bases && !state.tensor.contains(touched);
  if (has_refusal || may_overrun || !memory.readable.contains(touched)) return false;
  state.summary.add(entries, history.bytes, {memory.extent.begin, memory.space});
  if (!finds_races_) return true;
  if (!history.hull.begin) active_.push_back(&history);
  history.add(entries, turn_, touched);
  remembered_ += entries.size();
  return true;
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
void AccessChecker::report_overrun(SiteState& state, const Progression& progression) {
  if (state.has_several_bases || state.has_reported) return;
  for (uint32_t index = 0; index < progression.count; ++index) {
    std::byte* const address = address_in(progression[index]);
    const Extent bytes{address, address + state.history.bytes};
    if (state.tensor.contains(bytes)) continue;
    report(*core_, {Rule::OutOfBounds, Severity::Warning, state.history.place,
                    fmt::format("thread {} {} {}, outside the buffer at {}", rank_in(progression[index]),
                                state.history.verb(), describe_bytes(*core_, bytes, address),
                                describe_bytes(*core_, state.tensor, address))});
    break;
  }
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
  for (const SiteState& state : states()) {
    const Call call("a SIMT thread", state.history.place, core_);
    const Access access = state.history.writes() ? Access::Write : state.history.access;
    state.summary.announce(call, access, Space::UB);
    // Programs take a look at a value to see whether an atomic update is worth making.
    const bool is_look = checks_ && access == Access::Read && is_updated_atomically(state.memory.extent);
    if (!synchronises_by_hand_ && !is_look) state.summary.announce(call, access, Space::Global);
  }
}

Limits belay_simt_limits(ThreadObserver& observer, uint64_t site, std::byte* base) {
  return checker_of(observer).limits(site, base);
}

uint64_t belay_simt_check_row(ThreadObserver& observer, uint64_t site, std::byte* base, std::byte* first,
                              std::byte* second, std::byte* last) {
  return checker_of(observer).check_row(site, base, first, second, last);
}

void belay_simt_flush(ThreadObserver& observer, uint64_t site, uint64_t entries) {
  checker_of(observer).read_log(site, 0, entries);
}

void belay_simt_place(ThreadObserver& observer, uint64_t site) {
  checker_of(observer).set_place(site, __builtin_return_address(0));
}

}  // namespace belay::simt
