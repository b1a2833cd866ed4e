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

// Visits each first entry, with how many bytes its thread takes there, and the axis along which others
// follow.
template <class Visit>
void for_each_share(const SiteHistory& site, const Visit& visit) {
  for (const Lattice& lattice : site.lattices) {
    uint64_t bytes = site.bytes;
    site.for_each_row(lattice.without_own_rows(bytes),
                      [&](uint64_t entry, Lattice::Axis row) { visit(entry, bytes, row); });
  }
  if (site.has_single_entries()) {
    for (const uint64_t entry : site.scattered) visit(entry, site.bytes, Lattice::kSingle);
  }
  for (size_t run = 0; run < site.lasts.size(); ++run) {
    const uint64_t first = site.scattered[run];
    const int64_t reach = address_in(site.lasts[run]) - address_in(first);
    if (std::abs(site.steps[run]) <= site.bytes) {
      visit(first + std::min<int64_t>(reach, 0), std::abs(reach) + site.bytes, Lattice::kSingle);
    } else {
      visit(first, site.bytes, site.axis_at(run));
    }
  }
}

template <bool kWrites>
bool meets_a_rival(const SiteHistory& site, std::span<uint32_t> table, uint32_t search, int shift) {
  uint32_t rivals = 0;
  const auto visit = [&rivals, owners = table.data()](uint64_t unit, uint32_t owner) {
    // Rivals differ in their ranks alone.
    rivals |= (owners[unit] ^ owner) - 1 < kMostThreads - 1;
    if (kWrites) owners[unit] = owner;
  };
  const uint64_t mask = table.size() - 1;
  for_each_share(site, [=](uint64_t entry, uint64_t bytes, Lattice::Axis row) __attribute__((always_inline)) {
    uint32_t owner = search + rank_in(entry);
    uint64_t address = entry & kAddressMask;
    for (uint32_t index = 0; index < row.count; ++index, address += row.stride, owner += row.ranks) {
      const uint64_t first = address >> shift, last = (address + bytes - 1) >> shift;
      visit(first & mask, owner);
#pragma clang loop vectorize(disable) unroll(disable)
      for (uint64_t unit = first; unit < last;) visit(++unit & mask, owner);
    }
  });
  return rivals != 0;
}

bool may_share(std::span<const SiteHistory* const> sites, Extent hull, int shift) {
  thread_local Owners owners;
  const uint64_t units = std::bit_ceil(std::min((hull.size() >> shift) + 2, kMostUnits));
  if (owners.search > UINT32_MAX - kMostThreads) owners = {};
  if (owners.table.size() < units) owners.table.resize(units);
  const uint32_t search = owners.search += kMostThreads;
  const std::span table(owners.table.data(), units);
  return std::ranges::any_of(sites, [&](const SiteHistory* site) {
    return (site->writes() ? meets_a_rival<true> : meets_a_rival<false>)(*site, table, search, shift);
  });
}

// The most that one thread takes at once, as far as a glance tells.
uint64_t longest_share(const SiteHistory& site) {
  constexpr size_t kGlance = 32;
  uint64_t longest = site.bytes;
  if (!site.lattices.empty()) site.lattices[0].without_own_rows(longest);
  for (size_t run = 0; run < std::min(site.lasts.size(), kGlance); ++run) {
    if (std::abs(site.steps[run]) <= site.bytes)
      longest = std::max<uint64_t>(
          longest, std::abs(address_in(site.lasts[run]) - address_in(site.scattered[run])) + site.bytes);
  }
  return longest;
}

}  // namespace

bool may_share_a_unit(std::span<const SiteHistory* const> sites, int shift) {
  Extent hull = sites[0]->hull;
  uint64_t longest = 0;
  for (const SiteHistory* site : sites) {
    hull = hull_of(hull, site->hull);
    longest = std::max(longest, longest_share(*site));
  }
  // Threads that have a row apiece mostly keep apart in much larger units, which are sooner gone through.
  for (int larger = std::bit_width(longest - 1); larger > shift; --larger) {
    if (!may_share(sites, hull, larger)) return false;
  }
  return may_share(sites, hull, shift);
}

}  // namespace belay::simt
