#include "check/threads/thread_races.h"

#include <bit>
#include <numeric>

#include "check/threads/owners.h"
#include "check/threads/site_bounds.h"

namespace belay::simt {
namespace {

constexpr uint64_t kLargestTable = 1 << 16;

// Whether each thread surely has its own bytes at the two sites, which may be one. Most go through memory in
// order, and do so alike.
bool keep_apart(const SiteHistory& one, const SiteHistory& other) {
  if ((&one == &other && one.spreads) || !one.scattered.empty() || !other.scattered.empty()) {
    const auto is_same = [&](const Lattice& mine, const Lattice& theirs) {
      return mine.first() == theirs.first() && mine.is_like(theirs) && mine.never_repeats(one.bytes);
    };
    return one.spreads && one.bytes == other.bytes &&
           (&one == &other || (one.scattered == other.scattered && one.lasts == other.lasts)) &&
           std::ranges::equal(one.lattices, other.lattices, is_same);
  }
  const uint32_t bytes = std::max(one.bytes, other.bytes);
  Lattice last(0, 0);
  Extent before;
  return std::ranges::equal(one.lattices, other.lattices, [&](const Lattice& mine, const Lattice& theirs) {
    if (!mine.is_like(theirs)) return false;
    Lattice both = mine;
    both.repeat({address_in(theirs.first()) - address_in(mine.first()), 0, 2});
    if (both.first() == last.first() && both.is_like(last)) return true;
    last = both;
    const Extent hull = both.hull(bytes);
    return !hull.overlaps(std::exchange(before, before.begin ? hull_of(before, hull) : hull)) &&
           both.never_repeats(bytes);
  });
}

}  // namespace

void ThreadRaces::search(Core& core, std::span<SiteHistory* const> sites) {
  if (!choose_suspects(sites)) return;
  if (suspects_.size() == 1 && never_repeats(*suspects_[0])) return;
  find_unit();
  if (!may_share_a_unit(suspects_, unit_shift_)) return;
  core_ = &core;
  reported_.clear();
  size_table();
  for (size_t site = 0; site < suspects_.size(); ++site) follow(site);
}

bool ThreadRaces::choose_suspects(std::span<SiteHistory* const> sites) {
  suspects_.clear();
  const auto may_race = [](const SiteHistory* writer, const SiteHistory* other) {
    return writer->writes() && writer->hull.overlaps(other->hull) && !keep_apart(*writer, *other);
  };
  for (const SiteHistory* site : sites) {
    if (std::ranges::any_of(sites, [&](const SiteHistory* other) { return may_race(site, other); }))
      suspects_.push_back(site);
  }
  const size_t writers = suspects_.size();
  for (const SiteHistory* site : sites) {
    const auto meets = [&](const SiteHistory* writer) { return may_race(writer, site); };
    if (!site->writes() && std::ranges::any_of(std::span(suspects_).first(writers), meets))
      suspects_.push_back(site);
  }
  return writers > 0;
}

// Whether the site surely touches no element twice, as most scatters do not. A bit for each element tells
// that sooner than the table, which also knows who touched it.
bool ThreadRaces::never_repeats(const SiteHistory& site) {
  constexpr uint64_t kMostBytes = 1 << 28, kMostElements = 1 << 24;
  const int shift = std::countr_zero(site.bytes);
  const uint64_t elements = site.hull.size() >> shift, words = elements / 32 + 1;
  if (site.has_runs() || !std::has_single_bit(site.bytes) || site.hull.size() > kMostBytes ||
      elements > kMostElements)
    return false;
  Entries entries(site.scattered.data(), site.scattered.size());
  if (!site.lattices.empty()) {
    if (site.entry_count() > std::min(elements, kLargestTable)) return false;
    entries_.clear();
    site.for_each_entry([&](uint64_t entry, uint32_t) { entries_.push_back(entry); });
    entries = entries_;
  }
  if (marks_.size() < words) marks_.resize(words);
  return are_distinct(entries, reinterpret_cast<uintptr_t>(site.hull.begin), shift, {marks_.data(), words});
}

// A unit is the largest piece of memory that no access splits.
void ThreadRaces::find_unit() {
  uint64_t offsets = 0;
  for (const SiteHistory* site : suspects_) {
    offsets |=
        std::reduce(site->scattered.begin(), site->scattered.end(), uint64_t{site->bytes}, std::bit_or());
    offsets |= std::reduce(site->steps.begin(), site->steps.end(), int64_t{0}, std::bit_or());
    for (const Lattice& lattice : site->lattices) {
      offsets |= lattice.first();
      for (const Lattice::Axis& axis : lattice.axes()) offsets |= axis.stride;
    }
  }
  unit_shift_ = std::countr_zero(offsets);
}

void ThreadRaces::size_table() {
  uint64_t written_bytes = 0;
  for (const SiteHistory* site : suspects_) {
    if (site->writes()) written_bytes += site->entry_count() * site->bytes;
  }
  const uint64_t wanted = 2 * std::bit_ceil(written_bytes >> unit_shift_);
  table_holds_all_ = wanted <= kLargestTable;
  table_.assign(std::min(kLargestTable, wanted), {});
}

void ThreadRaces::follow(uint16_t site) {
  const SiteHistory& history = *suspects_[site];
  const bool writes = history.writes();
  const int shift = unit_shift_, table_bits = std::countr_zero(table_.size());
  const uint64_t bytes = history.bytes, mask = table_.size() - 1;
  history.for_each_entry(
      [=, this, table = table_.data(), holds_all = table_holds_all_](uint64_t first, uint32_t turn) {
        for (uint64_t entry = first; entry < first + bytes; entry += uint64_t{1} << shift) {
          const uint64_t unit = (entry & kAddressMask) >> shift;
          // The upper bits keep rows that lie a power of two apart from meeting.
          uint64_t index = unit + (unit >> table_bits) * 0x9e3779b1;
          const auto is_anothers = [&](const Written& one) {
            return one.entry != 0 && address_in(one.entry) != address_in(entry);
          };
          // An odd step visits every place, and a long one soon leaves a run of neighbours.
          while (holds_all && is_anothers(table[index & mask])) index += unit * 0x9e3779b97f4a7c15 >> 40 | 1;
          Written& written = table[index & mask];
          bool by_several = false;
          if (address_in(written.entry) == address_in(entry)) {
            if (written.entry != entry) judge(site, entry, turn, written);
            by_several = written.entry != entry || written.by_several;
          }
          if (writes) written = {entry, turn, site, by_several};
        }
      });
}

void ThreadRaces::judge(uint16_t site, uint64_t entry, uint32_t turn, const Written& other) {
  const SiteHistory &mine = *suspects_[site], &theirs = *suspects_[other.site];
  const bool is_one_warp = rank_in(entry) / kWarpSize == rank_in(other.entry) / kWarpSize;
  const bool loses_updates = mine.access == Access::Update && theirs.access == Access::Update;
  // A warp runs in step, so the order of its instructions holds. Its lanes often all store one result.
  if (is_one_warp && (turn != other.turn || (mine.writes() && !(loses_updates && site == other.site))))
    return;
  // Threads that all store one value may each read it back.
  if (mine.access == Access::Read && other.by_several) return;
  const std::tuple key(site, other.site, is_one_warp);
  if (std::ranges::find(reported_, key) != reported_.end()) return;
  reported_.push_back(key);

  std::byte* const address = address_in(entry);
  Fault fault{Rule::ThreadRace, Severity::Error, mine.place};
  fault.message = fmt::format("thread {} {} {} while thread {} may be writing it", rank_in(entry),
                              wording_of(effect_of(mine.access)).does,
                              describe_bytes(*core_, {address, address + (1 << unit_shift_)}, address),
                              rank_in(other.entry));
  if (site != other.site) fault.notes = {{theirs.place, "the other thread's write"}};
  if (loses_updates) {
    fault.advice = "One update may be lost: use asc_atomic_add or another atomic.";
  } else if (mine.access == Access::Write && theirs.access == Access::Write) {
    fault.severity = Severity::Warning;
    fault.advice = "Either value may remain, which is harmless only if they are equal.";
  } else if (is_one_warp) {
    fault.severity = Severity::Warning;
    fault.advice =
        "The card runs a warp in step, and Belay does not: put asc_threadfence_block between them.";
  } else {
    fault.advice = "Put asc_syncthreads between them.";
  }
  report(*core_, fault);
}

}  // namespace belay::simt
