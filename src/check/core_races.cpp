#include "check/core_races.h"

#include <algorithm>

namespace belay {
namespace {

// Enough for every pair of a chip's cores at several lines. A launch of thousands of blocks stops here.
constexpr size_t kMostRaces = 1 << 15;
// Of one core's series from one line, this many keep their own epochs.
constexpr int kSeriesKeptApart = 8;

bool meets(const Series& series, const ByteSet& bytes) {
  bool met = false;
  series.ranges.for_each([&](Extent range) { met = met || bytes.intersects(reach_of(series, range)); });
  return met;
}

void add_to(ByteSet& bytes, const Series& series) {
  series.ranges.for_each([&](Extent range) { bytes.add(reach_of(series, range)); });
}

// The lowest stretch of `bytes` that the list touches within `window`.
Extent first_common(const RangeList& list, Extent window, bool by_lines, const ByteSet& bytes) {
  Extent lowest;
  list.for_each([&](Extent range) {
    if (!range.overlaps(window)) return;
    range = intersection(range, window);
    if (by_lines) range = whole_lines(range);
    std::byte* const begin = bytes.first_present(range);
    if (begin != range.end && (!lowest.begin || begin < lowest.begin)) {
      lowest = {begin, bytes.first_absent({begin, range.end})};
    }
  });
  return lowest;
}

}  // namespace

void CoreRaces::note_spin(const void* site) {
  const std::lock_guard lock(mutex_);
  spin_sites_.insert(site);
}

void CoreRaces::note_hand_synchronised(const Core& core) {
  const std::lock_guard lock(mutex_);
  hand_synchronised_.insert(core.id().index);
}

void CoreRaces::compare(const Published& fresh, const std::vector<Published>& others) {
  const Series& mine = fresh.series;
  bool is_marked = false;
  for (const Published& other : others) {
    if (!other.hull.overlaps(fresh.hull) || other.core.index == fresh.core.index) continue;
    const Series& theirs = other.series;
    const Epoch known = mine.view.clock_of(other.core.index)[theirs.pipe];
    if (known >= theirs.last_epoch) continue;
    if (!std::exchange(is_marked, true)) {
      scratch_.clear();
      mine.ranges.for_each([&](Extent range) { scratch_.add(range); });
    }
    const Extent window = known >= theirs.first_epoch ? theirs.last : other.hull;
    Extent bytes = first_common(theirs.ranges, window, false, scratch_);
    const bool by_lines = !bytes.begin && mine.effect != Effect::Read && theirs.effect != Effect::Read &&
                          (mine.is_cached || theirs.is_cached);
    if (by_lines) bytes = first_common(theirs.ranges, window, true, scratch_);
    if (!bytes.begin) continue;

    const auto party_of = [](const Published& p) {
      const Series& s = p.series;
      return Party{p.core, s.site, s.api, s.pipe, s.effect, s.role, s.after_flag};
    };
    const bool is_first = fresh.core.index < other.core.index;
    const Published &first = is_first ? fresh : other, &second = is_first ? other : fresh;
    const Race race{party_of(first), party_of(second),
                    by_lines ? whole_lines({bytes.begin, bytes.begin + 1}) : bytes, second.series.base,
                    by_lines};
    Race& kept = races_
                     .try_emplace({race.second.core.index, race.first.core.index, race.second.site,
                                   race.first.site, race.second.after_flag, race.first.after_flag},
                                  race)
                     .first->second;
    if (race.bytes.begin < kept.bytes.begin) kept = race;
  }
}

void CoreRaces::check(History& history, const Published& fresh) {
  for (int effect = 0; effect < kEffectCount; ++effect) {
    auto& [all, bytes, unindexed] = history[effect];
    if (all.empty() || !conflict(fresh.series.effect, Effect(effect))) continue;
    // Most allocations are only read, so series enter their set when another first asks.
    for (auto one = all.rbegin(); unindexed > 0; ++one) {
      if (std::exchange(one->is_indexed, true)) continue;
      add_to(bytes, one->series);
      --unindexed;
    }
    if (meets(fresh.series, bytes)) compare(fresh, all);
  }
}

void CoreRaces::insert(History& history, Published&& fresh, bool may_merge) {
  auto& [all, bytes, unindexed] = history[static_cast<int>(fresh.series.effect)];
  Published *oldest = nullptr, *next = nullptr;
  int count = 0;
  for (Published& old : may_merge ? all : std::span<Published>()) {
    const Series &a = old.series, &b = fresh.series;
    if (old.core.index != fresh.core.index || a.site != b.site || a.pipe != b.pipe ||
        a.after_flag != b.after_flag) {
      continue;
    }
    // Whatever races with a series also races with a later one for the same bytes.
    if (a.ranges == b.ranges) {
      old.series = std::move(fresh.series);
      return;
    }
    ++count;
    if (!next || a.last_epoch < next->series.last_epoch) next = &old;
    if (!oldest || next->series.last_epoch < oldest->series.last_epoch) std::swap(oldest, next);
  }
  ++unindexed;
  if (count < kSeriesKeptApart) return all.push_back(std::move(fresh));
  // Dating the second oldest like the oldest can hide a race, and cannot invent one.
  oldest->series.ranges.add(next->series.ranges);
  oldest->series.last_epoch = oldest->series.first_epoch;
  oldest->hull = hull_of(oldest->hull, next->hull);
  if (!next->is_indexed) unindexed -= !std::exchange(oldest->is_indexed, false);
  *next = std::move(fresh);
}

CoreRaces::Published CoreRaces::published(const CoreLabel& core, Series&& series) {
  const Extent hull = whole_reach_of(series);
  return {hull, core, false, std::move(series)};
}

// All are one core's.
void CoreRaces::admit(std::span<Published> fresh, bool may_merge) {
  if (races_.size() >= kMostRaces) return;
  for (const Published& one : fresh) check(histories_[one.series.allocation], one);
  for (Published& one : fresh) {
    one.series.view = {};
    insert(histories_[one.series.allocation], std::move(one), may_merge);
  }
}

void CoreRaces::publish(const Core& core, std::vector<Series>& batch, bool is_first) {
  if (batch.empty()) return;
  thread_local std::vector<Published> fresh;
  for (Series& series : batch) fresh.push_back(published(CoreLabel(core), std::move(series)));
  batch.clear();
  {
    const std::lock_guard lock(mutex_);
    admit(fresh, !is_first);
  }
  fresh.clear();
}

void CoreRaces::admit_last() {
  std::vector<Claim> suspects = last_series_.find_suspects(
      [&](const Series& series) { return histories_.contains(series.allocation); });
  std::ranges::sort(suspects, {},
                    [](const Claim& claim) { return std::pair(claim.core->index, claim.series); });
  std::vector<Published> fresh;
  for (auto entry = suspects.begin(); entry != suspects.end(); ++entry) {
    fresh.push_back(published(*entry->core, std::move(*entry->series)));
    if (entry + 1 != suspects.end() && entry[1].core->index == entry->core->index) continue;
    admit(fresh, false);
    fresh.clear();
  }
}

bool CoreRaces::is_flag(const Party& party) const {
  return party.role == Series::Role::Flag ||
         (party.role == Series::Role::MaybeFlag && spin_sites_.contains(party.site));
}

// A core that reads a flag while another writes it is synchronising by hand. What that orders is unknown,
// so nothing that the core does afterwards is held against it.
void CoreRaces::for_each_race(FunctionRef<void(const CoreLabel&, const Fault&)> visit) {
  admit_last();
  for (const auto& [key, race] : races_) {
    for (const Party* party : {&race.first, &race.second}) {
      if (is_flag(*party)) hand_synchronised_.insert(party->core.index);
    }
  }
  const auto is_excused = [&](const Party& party) {
    return is_flag(party) || (party.after_flag && hand_synchronised_.contains(party.core.index));
  };
  for (const auto& [key, race] : races_) {
    if (is_excused(race.first) || is_excused(race.second)) continue;
    // A read is the place to look: it is where the wrong value arrives.
    const bool first_leads = race.first.effect == Effect::Read;
    const Party &self = first_leads ? race.first : race.second,
                &other = first_leads ? race.second : race.first;
    const Wording theirs = wording_of(other.effect);
    // Cores that clear the same bytes at the same line very probably store the same value.
    const bool is_harmless =
        self.role == Series::Role::Fill && other.role == self.role && self.site == other.site;
    Fault fault{Rule::CoreRace, is_harmless ? Severity::Warning : Severity::Error, self.site};
    fault.message =
        fmt::format("{} ({}) {} {}{} while {} ({}) on {} may be {} it", self.api, name_of(self.pipe),
                    wording_of(self.effect).does, race.shares_only_a_line ? "into the cache line " : "",
                    describe_bytes(Space::Global, race.bytes, race.base), other.api, name_of(other.pipe),
                    other.core.name(), theirs.doing);
    fault.notes = {{other.site, fmt::format("the other core's {}", theirs.noun)}};
    fault.advice =
        race.shares_only_a_line
            ? "A scalar store writes back all 64 bytes: give each core its own lines, or use DataCopyPad."
            : "Give each core its own bytes, or order them with SyncAll or CrossCoreSetFlag/WaitFlag.";
    visit(self.core, fault);
  }
}

}  // namespace belay
