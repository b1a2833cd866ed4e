#include "check/threads/site_bounds.h"

#include <cstring>

#include "check/operand_rules.h"
#include "device/global_memory.h"

namespace belay::simt {
namespace {

const char* verb_of(const Site& site) { return wording_of(effect_of(static_cast<Access>(site.access))).does; }

}  // namespace

std::string describe_bytes(const Core& core, Extent bytes, const std::byte* base) {
  const std::byte* const ub = core.memory(Space::UB).begin;
  const bool is_local = static_cast<uint64_t>(base - ub) < kLocalWindowBytes;
  const auto allocation = find_allocation(base);
  const std::byte* const origin = is_local ? ub : allocation ? allocation->extent.begin : nullptr;
  return fmt::format("{}[{}, {})", is_local ? "UB" : "GM", bytes.begin - origin, bytes.end - origin);
}

void Memories::reset(Core& core, std::span<const Site> sites, const void* closure) {
  core_ = &core;
  latest_ = {};
  written_.clear();
  is_any_written_ = false;
  for (const Site& site : sites) {
    if (effect_of(static_cast<Access>(site.access)) != Effect::Write) continue;
    std::byte* base = site.array_bytes != 0 ? core.memory(Space::UB).begin : nullptr;
    if (site.base_place != Site::kNotInClosure) {
      std::memcpy(&base, static_cast<const std::byte*>(closure) + site.base_place, sizeof base);
      // An optional output.
      if (base == nullptr) continue;
    }
    const std::byte* const begin = at(base).extent.begin;
    is_any_written_ |= begin == nullptr;
    if (std::ranges::find(written_, begin) == written_.end()) written_.push_back(begin);
  }
}

Memory Memories::at(std::byte* address) {
  const Extent ub = core_->memory(Space::UB);
  if (static_cast<uint64_t>(address - ub.begin) < kLocalWindowBytes) {
    latest_ = {ub, ub, Space::UB};
  } else if (!latest_.holds(address)) {
    const auto allocation = find_allocation(address);
    if (!allocation) return {};
    std::byte* const begin = allocation->extent.begin;
    latest_ = {
        allocation->extent, {begin, begin + allocation->readable_bytes}, Space::Global, allocation->freed};
  }
  latest_.may_be_written =
      is_any_written_ || std::ranges::find(written_, latest_.extent.begin) != written_.end();
  return latest_;
}

void SiteBounds::reset(Memories& memories, const Site& site, bool checks) {
  memories_ = &memories;
  site_ = &site;
  checks_ = checks;
  has_limits_ = has_several_bases_ = has_reported_ = false;
  memory_ = {};
}

Extent SiteBounds::tensor_at(std::byte* base) const {
  const Core& core = memories_->core();
  const Grid& grid = core.launch().grid;
  if (site_->array_bytes == Site::kDynamicArray && grid.simt_threads.x != 0)
    return {base, base + grid.dynamic_ub_bytes};
  return core.exposed_around(base).value_or(core.memory(Space::UB));
}

void SiteBounds::find_limits(std::byte* base) {
  has_several_bases_ = std::exchange(has_limits_, true);
  base_ = base;
  const Memory& memory = memory_at(base);
  if (memory.space == Space::UB && !has_several_bases_) tensor_ = tensor_at(base);
  const bool is_array = site_->array_bytes != 0 && site_->array_bytes != Site::kDynamicArray;
  bounds_ = is_array ? Extent{base, base + site_->array_bytes} : memory.extent;
  const Extent reach =
      !is_array && static_cast<Access>(site_->access) == Access::Read ? memory.readable : bounds_;
  if (!checks_ || (!reach.begin && reinterpret_cast<uintptr_t>(base) >= kLowestAddress)) {
    // Nobody knows the bounds of the thread's own memory, or of the host's.
    limits_ = {kLowestAddress, kAddressMask - kLowestAddress};
  } else {
    const bool fits = !memory.is_freed && reach.size() >= site_->bytes;
    limits_ = {reinterpret_cast<uint64_t>(reach.begin), fits ? reach.size() - site_->bytes + 1 : 0};
  }
}

void SiteBounds::report_refusal(uint64_t entry) {
  if (std::exchange(has_reported_, true)) return;
  // The entry has lost the upper bits of its address, which may lie far below the base.
  constexpr int kLostBits = 64 - kRankShift;
  std::byte* const address =
      base_ + (static_cast<int64_t>(uint64_t(address_in(entry) - base_) << kLostBits) >> kLostBits);
  const Extent bytes{address, address + site_->bytes}, bounds = bounds_;
  const Memory& memory = memory_at(base_);
  const char* const whole = site_->array_bytes != 0 && bounds.size() != memory.extent.size() ? "an array"
                            : memory.space == Space::UB ? "a UB"
                                                        : "an allocation";
  const std::string how = !bounds.begin     ? "through a null pointer"
                          : memory.is_freed ? fmt::format("in a freed allocation of {} bytes", bounds.size())
                          : address < bounds.begin
                              ? fmt::format("{} bytes before the start of {} of {} bytes",
                                            bounds.begin - address, whole, bounds.size())
                              : fmt::format("{} bytes past the end of {} of {} bytes", bytes.end - bounds.end,
                                            whole, bounds.size());
  Core& core = memories_->core();
  report(core, {Rule::OutOfBounds, Severity::Error, place,
                fmt::format("thread {} {} {}, {}", rank_in(entry), verb_of(*site_),
                            describe_bytes(core, bytes, base_), how)});
}

// A warning, because nothing says that a pointer was meant to stay inside the tensor that it came from.
void SiteBounds::report_overrun(const Lattice& lattice) {
  Core& core = memories_->core();
  lattice.for_each_start(0, [&](uint64_t entry) {
    std::byte* const address = address_in(entry);
    const Extent bytes{address, address + site_->bytes};
    if (tensor_.contains(bytes)) return true;
    report(core, {Rule::OutOfBounds, Severity::Warning, place,
                  fmt::format("thread {} {} {}, outside the buffer at {}", rank_in(entry), verb_of(*site_),
                              describe_bytes(core, bytes, address), describe_bytes(core, tensor_, address))});
    return false;
  });
  tensor_ = core.memory(Space::UB);
}

}  // namespace belay::simt
