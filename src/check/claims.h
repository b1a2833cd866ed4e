#pragma once

// A quick screen for races between cores. Nearly always it shows that they kept apart.

#include <algorithm>
#include <span>

#include "check/core_label.h"
#include "check/series.h"

namespace belay {

// Bytes that hold all, or some, of a series.
struct Claim {
  Extent bytes;
  const CoreLabel* core;
  Series* series;
};

// Visits each group of claims whose `bytes` overlap, directly or through each other.
template <class Claim, class Visit>
void for_each_cluster(std::span<Claim> claims, const Visit& visit) {
  std::ranges::sort(claims, {}, [](const Claim& claim) { return claim.bytes.begin; });
  for (auto first = claims.begin(), next = first; first != claims.end(); first = next) {
    std::byte* end = next++->bytes.end;
    for (; next != claims.end() && next->bytes.begin < end; ++next) end = std::max(end, next->bytes.end);
    visit(std::span<const Claim>(first, next));
  }
}

// Whether accesses with these effects would race if they met.
template <class Effects>
bool have_conflict(const Effects& effects) {
  return std::ranges::any_of(effects, [&](Effect one) { return conflict(one, effects.front()); });
}

// Whether two cores of a cluster may use the same bytes, and one write. Never wrongly false.
bool may_race(std::span<const Claim> cluster);

}  // namespace belay
