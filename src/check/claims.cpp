#include "check/claims.h"

#include <boost/unordered/unordered_flat_set.hpp>
#include <ranges>
#include <vector>

namespace belay {
namespace {

bool is_contested(std::span<const Claim> cluster) {
  return cluster.size() > 1 &&
         std::ranges::any_of(
             cluster, [&](const Claim& claim) { return claim.core->index != cluster[0].core->index; }) &&
         have_conflict(cluster |
                       std::views::transform([](const Claim& claim) { return claim.series->effect; }));
}

// Whether the ranges surely share no word, as the samples of a scatter seldom do. That is sooner told than
// sorted.
bool are_short_and_apart(std::span<const Claim> ranges) {
  constexpr uintptr_t kWordBytes = 4, kShortBytes = 16;
  if (std::ranges::any_of(ranges, [](const Claim& claim) { return claim.bytes.size() > kShortBytes; }))
    return false;
  thread_local boost::unordered_flat_set<uintptr_t> words;
  words.clear();
  for (const Claim& claim : ranges) {
    const auto begin = reinterpret_cast<uintptr_t>(claim.bytes.begin), end = begin + claim.bytes.size();
    for (uintptr_t word = begin / kWordBytes; word * kWordBytes < end; ++word) {
      if (!words.insert(word).second) return false;
    }
  }
  return true;
}

bool is_any_contested(std::span<Claim> claims) {
  bool found = false;
  for_each_cluster(claims, [&](std::span<const Claim> part) { found = found || is_contested(part); });
  return found;
}

// Cores that take tiles in turn each keep to their own part of a period. Lays all periods over the first, and
// returns whether every range fell within it.
bool fold_periods(std::span<const Claim> cluster, std::vector<Claim>& folded) {
  std::byte* const start = cluster[0].bytes.begin;
  const uint64_t period = cluster[0].series->ranges.rows().front().stride;
  if (period == 0) return false;
  for (const auto& [hull, core, series] : cluster) {
    if (series->is_cached) return false;
    for (const RangeList::Rows& rows : series->ranges.rows()) {
      const uint64_t offset = (rows.begin - start) % period;
      if ((rows.count > 1 && rows.stride % period != 0) || offset + rows.run > period) return false;
      folded.push_back({{start + offset, start + offset + rows.run}, core, series});
    }
  }
  return true;
}

// Cores that skip elements mostly keep apart with the gaps filled in. Returns whether that leaves far fewer
// claims.
bool take_rows_whole(std::span<const Claim> cluster, std::vector<Claim>& whole) {
  uint64_t ranges = 0;
  for (const auto& [hull, core, series] : cluster) {
    ranges += series->ranges.count();
    for (const RangeList::Rows& rows : series->ranges.rows())
      whole.push_back({reach_of(*series, rows.hull()), core, series});
  }
  return 4 * whole.size() <= ranges;
}

}  // namespace

bool may_race(std::span<const Claim> cluster) {
  constexpr uint64_t kMostRanges = 4096;
  if (!is_contested(cluster)) return false;
  thread_local std::vector<Claim> ranges;
  ranges.clear();
  if (fold_periods(cluster, ranges) && !is_any_contested(ranges)) return false;
  ranges.clear();
  if (take_rows_whole(cluster, ranges) && !is_any_contested(ranges)) return false;
  ranges.clear();
  for (const auto& [hull, core, series] : cluster) {
    if (ranges.size() + series->ranges.count() > kMostRanges) return true;
    series->ranges.for_each(
        [&](Extent range) { ranges.push_back({reach_of(*series, range), core, series}); });
  }
  return !are_short_and_apart(ranges) && is_any_contested(ranges);
}

}  // namespace belay
