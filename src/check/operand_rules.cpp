#include "check/operand_rules.h"

#include <algorithm>

#include "device/core.h"
#include "support/toolkit_paths.h"

namespace belay {
namespace {

// "DataCopy writes GM[0, 64) as dst"
std::string describe_access(const Call& call, const Touch& touch) {
  const char* role = touch.operand->role;
  return fmt::format("{} {} {}{}{}", call.api, wording_of(touch.effect).does,
                     describe_bytes(touch, touch.hull), *role ? " as " : "", role);
}

std::string describe_excess(Extent access, Extent limits) {
  if (access.begin < limits.begin)
    return fmt::format("{} bytes before the start", limits.begin - access.begin);
  return fmt::format("{} bytes past the end", access.end - limits.end);
}

bool is_misaligned(const Operand& operand) {
  return reinterpret_cast<uintptr_t>(operand.region.data) % operand.alignment != 0;
}

Fault misalignment(const Call& call, const Touch& touch) {
  return {Rule::Misaligned, Severity::Error, call.site,
          fmt::format("{}, which must start at a multiple of {} bytes", describe_access(call, touch),
                      touch.operand->alignment)};
}

// What kernels may reach around an address that is in no allocation. A __gm__ variable lies in its program's
// own data, and its size is not known.
Extent reach_outside_allocations(const std::byte* address) {
  if (const auto mapping = find_mapping(address)) return *mapping;
  return find_module(address) ? Extent{nullptr, reinterpret_cast<std::byte*>(INTPTR_MAX)} : Extent{};
}

Fault unreachable(const Call& call, const Touch& touch, Extent mapping) {
  Fault fault{Rule::OutOfBounds, Severity::Error, call.site, describe_access(call, touch)};
  if (mapping.size() != 0) {
    fault.message += fmt::format(", {} of {} bytes of registered host memory",
                                 describe_excess(touch.hull, mapping), mapping.size());
  } else {
    fault.message += ", through a pointer that is in no device allocation";
    fault.advice =
        "The card cannot reach ordinary host memory, such as a CPU tensor's: copy the data to the device.";
  }
  return fault;
}

bool refuse(const Call& call, const Fault& fault) {
  report(*call.core, fault);
  return false;
}

// A repeat is read whole and then written. So a destination may be its source, or trail it by a repeat.
const char* overlap_problem(const Touch& to, const Touch& from, uint64_t lanes) {
  if (!to.is_dense || !from.is_dense || to.hull.size() % lanes != 0 || from.hull.size() % lanes != 0)
    return nullptr;
  const int64_t to_lane = to.hull.size() / lanes, from_lane = from.hull.size() / lanes;
  const int64_t lead = to.hull.begin - from.hull.begin;
  if (to_lane == from_lane) {
    if (lead == 0 || lead <= -int64_t{kRepeatBytes}) return nullptr;
    if (lead < kRepeatBytes) return "within a repeat they must coincide or not overlap";
  }
  const int64_t step = std::max<int64_t>(1, kRepeatBytes / std::max(to_lane, from_lane));
  for (int64_t done = step; done < int64_t(lanes); done += step) {
    const Extent written{to.hull.begin, to.hull.begin + done * to_lane};
    if (written.overlaps({from.hull.begin + done * from_lane, from.hull.end})) {
      return "an earlier repeat overwrites what a later one reads";
    }
  }
  return nullptr;
}

}  // namespace

void OperandRules::note_reservation(const Call& call, const Region& region, const char* kind) {
  std::erase_if(reservations_, [&](const Reservation& old) { return old.extent.overlaps(region.bounds); });
  if (region.bounds.size() > 0) reservations_.push_back({region.bounds, call.site, kind});
}

std::optional<Fault::Note> OperandRules::reservation_note(const std::byte* address) const {
  for (const auto& [extent, site, kind] : reservations_) {
    if (extent.begin <= address && address < extent.end) {
      return Fault::Note{site, fmt::format("the {} of {} bytes", kind, extent.size())};
    }
  }
  return std::nullopt;
}

void OperandRules::look_up(KnownAllocation& known, const std::byte* address) {
  known = {address, find_allocation(address)};
}

Extent OperandRules::limits(const Region& region, Access access) {
  if (region.space != Space::Global)
    return region.buffer && region.buffer->released ? Extent{} : region.bounds;
  const auto& allocation = allocation_at(region.bounds.begin).allocation;
  return allocation && !allocation->freed ? reach(*allocation, access == Access::Read) : Extent{};
}

bool OperandRules::admit_global(const Call& call, Touch& touch) {
  const Operand& operand = *touch.operand;
  const auto out_of_bounds = [&](const std::string& how, const char* advice = "") {
    return refuse(
        call,
        {Rule::OutOfBounds, Severity::Error, call.site, describe_access(call, touch) + how, {}, advice});
  };
  KnownAllocation& known = allocation_at(operand.region.bounds.begin);
  if (const auto& allocation = known.allocation) {
    touch.allocation = allocation->extent;
    if (allocation->freed) [[unlikely]] {
      return out_of_bounds(fmt::format(", in a freed allocation of {} bytes", allocation->extent.size()),
                           "aclrtFree waits for no kernel: synchronise the stream before it.");
    }
    if (!reach(*allocation, operand.access == Access::Read).contains(touch.hull)) [[unlikely]] {
      out_of_bounds(fmt::format(", {} of an allocation of {} bytes",
                                describe_excess(touch.hull, allocation->extent), allocation->extent.size()));
      // A write that ends in the allocator's padding hurts nothing here, so the results can still be right.
      return reach(*allocation, true).contains(touch.hull);
    }
  } else if (reinterpret_cast<uintptr_t>(operand.region.bounds.begin) < kLowestAddress) [[unlikely]] {
    return out_of_bounds(", through a null pointer or a tensor that was given no memory");
  } else if (host_memory_ == HostMemory::Refused && !known.mapping.contains(touch.hull)) {
    known.mapping = reach_outside_allocations(known.address);
    if (!known.mapping.contains(touch.hull)) return refuse(call, unreachable(call, touch, known.mapping));
  }
  return operand.alignment == 1 || !is_misaligned(operand) || refuse(call, misalignment(call, touch));
}

bool OperandRules::admit_odd_local(const Call& call, const Touch& touch) const {
  const Region& region = touch.operand->region;
  Fault fault{Rule::OutOfBounds, Severity::Error, call.site, describe_access(call, touch)};
  if (region.buffer && region.buffer->released) {
    fault.rule = Rule::QueueMisuse;
    fault.message += ", after FreeTensor gave its buffer back";
  } else if (!region.bounds.contains(touch.hull)) {
    fault.message += fmt::format(", {} of its buffer {}", describe_excess(touch.hull, region.bounds),
                                 describe_bytes(touch, region.bounds));
    // The reference does not hold a tensor at a chosen address to its length, and cube code routinely lets
    // the padding of fractals run past it.
    const bool is_placed_by_hand = !region.buffer && !reservation_note(region.bounds.begin);
    if (region.space != Space::UB && is_placed_by_hand &&
        call.core->memory(region.space).contains(touch.hull)) {
      fault.severity = Severity::Warning;
      report(*call.core, fault);
      return !is_misaligned(*touch.operand) || refuse(call, misalignment(call, touch));
    }
  } else if (is_misaligned(*touch.operand)) {
    fault = misalignment(call, touch);
  } else {
    return true;
  }
  const bool is_whole_memory = region.bounds.size() == call.core->chip().bytes_in(region.space);
  if (const auto note = reservation_note(region.bounds.begin); note && !is_whole_memory)
    fault.notes = {*note};
  return refuse(call, fault);
}

bool admit_overlap(const Instruction& instruction, std::span<const Touch> touches) {
  if (instruction.lanes == 0) return true;
  for (const Touch& to : touches) {
    if (to.operand->access != Access::Write && to.operand->access != Access::Update) continue;
    for (const Touch& from : touches) {
      if (from.operand->access != Access::Read || !to.hull.overlaps(from.hull)) continue;
      if (const char* problem = overlap_problem(to, from, instruction.lanes)) {
        return require(instruction.call, false, "{} {} overlaps {} {}: {}", to.operand->role,
                       describe_bytes(to, to.hull), from.operand->role, describe_bytes(from, from.hull),
                       problem);
      }
    }
  }
  return true;
}

}  // namespace belay
