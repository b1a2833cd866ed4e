#include "check/claims.h"

#include <bit>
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

// Whether the ranges surely share no byte, as those of a scatter seldom do. If they are short, a bit for each
// unit that none splits tells that sooner than sorting.
bool are_short_and_apart(std::span<const Claim> cluster) {
  constexpr uint64_t kMostUnits = 1 << 25, kShortUnits = 8;
  Extent hull = cluster[0].bytes;
  uint64_t offsets = 0, longest = 0;
  for (const auto& [bytes, core, series] : cluster) {
    if (series->is_cached) return false;
    hull = hull_of(hull, bytes);
    for (const RangeList::Rows& rows : series->ranges.rows()) {
      offsets |= reinterpret_cast<uintptr_t>(rows.begin) | rows.run | rows.stride;
      longest = std::max(longest, rows.run);
    }
  }
  const int shift = std::countr_zero(offsets);
  if (hull.size() >> shift > kMostUnits || longest >> shift > kShortUnits) return false;

  thread_local std::vector<uint64_t> marks;
  marks.resize(std::max(marks.size(), (hull.size() >> shift) / 64 + 1));
  const auto for_each_unit = [&, words = marks.data()](auto visit) {
    for (const Claim& claim : cluster) {
      claim.series->ranges.for_each([&](Extent range) {
        for (uint64_t unit = (range.begin - hull.begin) >> shift, end = unit + (range.size() >> shift);
             unit < end; ++unit)
          visit(words[unit / 64], uint64_t{1} << unit % 64);
      });
    }
  };
  uint64_t repeats = 0;
  for_each_unit([&](uint64_t& word, uint64_t bit) { repeats |= std::exchange(word, word | bit) & bit; });
  for_each_unit([](uint64_t& word, uint64_t) { word = 0; });
  return repeats == 0;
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
  if (are_short_and_apart(cluster)) return false;
  ranges.clear();
  for (const auto& [hull, core, series] : cluster) {
    if (ranges.size() + series->ranges.count() > kMostRanges) return true;
    series->ranges.for_each(
        [&](Extent range) { ranges.push_back({reach_of(*series, range), core, series}); });
  }
  return is_any_contested(ranges);
}

}  // namespace belay
