#include "check/last_series.h"

#include <ranges>

namespace belay {
namespace {

constexpr size_t kUsualFamilies = 16, kUsualCores = 64;

Extent moved(Extent bytes, int64_t distance) { return {bytes.begin + distance, bytes.end + distance}; }

auto all_but_place(const Series& series) {
  const RangeList::Rows& rows = series.ranges.rows().front();
  return std::tuple(series.site, series.api, series.allocation, series.base, series.pipe, series.effect,
                    series.is_cached, series.after_flag, series.role, series.view_number, series.first_epoch,
                    series.last_epoch, series.last.begin - rows.begin, series.last.size(),
                    series.ranges.rows().size(), rows.run, rows.stride, rows.count);
}

}  // namespace

bool LastSeries::Family::adopt(const CoreLabel& other, const Series& theirs) {
  const uint32_t latest = others.empty() ? core.index : others.back().first;
  if (other.index <= latest || other.kind != core.kind || all_but_place(theirs) != all_but_place(series))
    return false;
  const int64_t distance = theirs.ranges.rows().front().begin - series.ranges.rows().front().begin;
  if (others.empty()) {
    if (series.is_cached || series.view_number != 0 || series.ranges.rows().size() != 1) return false;
    shift = distance / (other.index - core.index);
    // They would only have to be spelt out again.
    if (series.effect == Effect::Write &&
        static_cast<uint64_t>(std::abs(shift)) < series.ranges.hull().size())
      return false;
    others.reserve(kUsualCores);
  }
  if (distance != distance_to(other.index)) return false;
  others.emplace_back(other.index, other.number);
  return true;
}

LastSeries::OfThread& LastSeries::of_this_thread() {
  thread_local std::pair<uint64_t, OfThread*> own;
  if (own.first != serial_) {
    const std::lock_guard lock(mutex_);
    own = {serial_, &threads_.emplace_back()};
    own.second->families.reserve(kUsualFamilies);
  }
  return *own.second;
}

void LastSeries::add(const CoreLabel& core, std::vector<Series>& batch) {
  if (batch.empty()) return;
  auto& [families, latest] = of_this_thread();
  for (size_t index = 0; index < batch.size(); ++index) {
    if (index < latest.size() && families[latest[index]].adopt(core, batch[index])) continue;
    (index < latest.size() ? latest[index] : latest.emplace_back()) = families.size();
    families.emplace_back(core, std::move(batch[index]));
  }
  batch.clear();
}

// Whether none can race, or each core surely keeps to the part that its index gives it.
bool LastSeries::keep_apart(std::span<const Reach> cluster) {
  if (!have_conflict(cluster |
                     std::views::transform([](const Reach& one) { return one.family->series.effect; })))
    return true;
  const auto large =
      std::ranges::find_if(cluster, [](const Reach& one) { return !one.family->others.empty(); });
  if (large == cluster.end()) return false;
  const Family& model = *large->family;
  Extent part = whole_reach_of(model.series);
  for (const auto& [bytes, family] : cluster) {
    if (!family->others.empty() && family->shift != model.shift) return false;
    part = hull_of(part, moved(whole_reach_of(family->series), -model.distance_to(family->core.index)));
  }
  return part.size() <= static_cast<uint64_t>(std::abs(model.shift));
}

void LastSeries::spell_out(Family& family, std::vector<Claim>& claims) {
  const Extent reach = whole_reach_of(family.series);
  claims.push_back({reach, &family.core, &family.series});
  if (family.others.empty()) return;
  auto& members = spelt_out_.emplace_back(family.others.size(), std::pair(family.core, family.series));
  for (auto other = family.others.begin(); auto& [core, series] : members) {
    std::tie(core.index, core.number) = *other++;
    const int64_t distance = family.distance_to(core.index);
    series.ranges.move(distance);
    series.last = moved(series.last, distance);
    claims.push_back({moved(reach, distance), &core, &series});
  }
}

std::vector<Claim> LastSeries::find_suspects(FunctionRef<bool(const Series&)> has_history) {
  std::vector<Reach> reaches;
  for (OfThread& thread : threads_) {
    for (Family& family : thread.families) {
      const Extent first = whole_reach_of(family.series);
      const int64_t farthest = family.others.empty() ? 0 : family.distance_to(family.others.back().first);
      reaches.push_back({hull_of(first, moved(first, farthest)), &family});
    }
  }
  std::vector<Claim> claims, suspects;
  for_each_cluster(std::span(reaches), [&](std::span<const Reach> cluster) {
    const bool is_old =
        std::ranges::any_of(cluster, [&](const Reach& one) { return has_history(one.family->series); });
    if (!is_old && keep_apart(cluster)) return;
    claims.clear();
    for (const Reach& one : cluster) spell_out(*one.family, claims);
    for_each_cluster(std::span(claims), [&](std::span<const Claim> part) {
      if (is_old || may_race(part)) suspects.insert(suspects.end(), part.begin(), part.end());
    });
  });
  return suspects;
}

}  // namespace belay
