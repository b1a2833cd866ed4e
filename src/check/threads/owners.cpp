#include "check/threads/owners.h"

#include <bit>

namespace belay::simt {
namespace {

constexpr uint64_t kMostUnits = 1 << 20;

// For each unit, the rank of the thread that wrote it plus the number of the search. That spares clearing
// them. Units that lie a table apart share an owner.
struct Owners {
  std::vector<uint32_t> table;
  uint32_t search = 0;
};

// Whether the two differ in their ranks alone.
uint32_t are_rivals(uint32_t one, uint32_t other) { return (one ^ other) - 1 < kMostThreads - 1; }

// Nested loops make many short runs over the same few elements. Visits those of a thread that touch as one
// row.
template <class Visit>
void for_each_joined_row(const SiteHistory& site, const Visit& visit) {
  for (const Lattice& lattice : site.lattices) lattice.for_each_row(visit);
  const uint64_t bytes = site.bytes;
  const auto is_dense = [&](size_t run) {
    return site.steps[run] == 0 || static_cast<uint64_t>(std::abs(site.steps[run])) == bytes;
  };
  const auto ends_of = [&](size_t run) -> std::pair<uint64_t, uint64_t> {
    const uint64_t first = site.scattered[run], last = (first & ~kAddressMask) | site.lasts[run];
    return std::minmax(first, last);
  };
  for (size_t run = 0; run < site.lasts.size();) {
    if (!is_dense(run)) {
      visit(site.scattered[run], axis_of_run(site.scattered[run], site.lasts[run], site.steps[run]));
      ++run;
      continue;
    }
    auto [low, high] = ends_of(run);
    for (++run; run < site.lasts.size() && is_dense(run); ++run) {
      const auto [next_low, next_high] = ends_of(run);
      if (next_low > high + bytes || low > next_high + bytes) break;
      low = std::min(low, next_low);
      high = std::max(high, next_high);
    }
    visit(low, axis_of_run(low, high + bytes - 1, bytes));
  }
}

template <bool kWrites>
bool meets_a_rival(const SiteHistory& site, std::span<uint32_t> table, uint32_t search,
                   const std::byte* begin, int shift) {
  const uint64_t mask = table.size() - 1, width = site.bytes >> shift;
  uint32_t rivals = 0;
  const auto visit = [&rivals, owners = table.data()](uint64_t unit, uint32_t owner) {
    rivals |= are_rivals(owners[unit], owner);
    if (kWrites) owners[unit] = owner;
  };
  const auto visit_row = [&, mask, width, search, begin, shift](uint64_t entry, Lattice::Axis row) {
    const uint64_t first = (address_in(entry) - begin) >> shift & mask;
    const int64_t stride = row.stride >> shift;
    uint32_t owner = search + rank_in(entry);
    if (width == 1 && stride == 1 && first + row.count <= table.size()) {
      for (uint64_t unit = first; unit < first + row.count; ++unit, owner += row.ranks) visit(unit, owner);
      return;
    }
    for (uint64_t index = 0; index < row.count; ++index, owner += row.ranks) {
      visit((first + index * stride) & mask, owner);
#pragma clang loop vectorize(disable) unroll(disable)
      for (uint64_t part = 1; part < width; ++part) visit((first + index * stride + part) & mask, owner);
    }
  };
  site.has_runs()
      ? for_each_joined_row(site, visit_row)
      : site.for_each_row([&](uint64_t entry, Lattice::Axis row, uint32_t) { visit_row(entry, row); });
  return rivals != 0;
}

}  // namespace

bool may_share_a_unit(std::span<const SiteHistory* const> sites, Extent hull, int shift) {
  thread_local Owners owners;
  const uint64_t units = std::bit_ceil(std::min(hull.size() >> shift, kMostUnits));
  if (owners.search > UINT32_MAX - kMostThreads) owners = {};
  if (owners.table.size() < units) owners.table.resize(units);
  const uint32_t search = owners.search += kMostThreads;
  const std::span table(owners.table.data(), units);
  return std::ranges::any_of(sites, [&](const SiteHistory* site) {
    return (site->writes() ? meets_a_rival<true> : meets_a_rival<false>)(*site, table, search, hull.begin,
                                                                         shift);
  });
}

}  // namespace belay::simt
