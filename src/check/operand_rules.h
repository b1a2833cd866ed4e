#pragma once

#include <array>
#include <span>

#include "check/touch.h"
#include "device/fault.h"
#include "device/global_memory.h"
#include "device/mapped_memory.h"

namespace belay {

// The rules that an instruction can break by itself: bounds, lifetime, alignment and overlap.
class OperandRules {
 public:
  void reset(HostMemory host_memory) {
    host_memory_ = host_memory;
    allocations_.fill({});
    reservations_.clear();
  }

  void note_reservation(const Call& call, const Region& region, const char* kind);
  // A note on where the kernel set aside the local byte at `address`, if it did.
  std::optional<Fault::Note> reservation_note(const std::byte* address) const;

  // Reports what is wrong with the operand, if anything, and fills in its allocation.
  bool admit(const Call& call, Touch& touch) {
    const Operand& operand = *touch.operand;
    const Region& region = operand.region;
    if (touch.is_global) return admit_global(call, touch);
    const bool is_sound = region.bounds.contains(touch.hull) && !(region.buffer && region.buffer->released) &&
                          (reinterpret_cast<uintptr_t>(region.data) & (operand.alignment - 1)) == 0;
    return is_sound || admit_odd_local(call, touch);
  }

  // The most that `access` may touch through the region: nothing, if it is stale.
  Extent limits(const Region& region, Access access);

 private:
  struct KnownAllocation {
    const std::byte* address = nullptr;
    std::optional<Allocation> allocation;
    Extent mapping{};  // Without an allocation: what has been found reachable there.
  };
  struct Reservation {
    Extent extent;
    const void* site;
    const char* kind;
  };

  KnownAllocation& allocation_at(const std::byte* address);
  bool admit_global(const Call& call, Touch& touch);
  bool admit_odd_local(const Call& call, const Touch& touch) const;

  HostMemory host_memory_ = HostMemory::Allowed;
  static constexpr int kAllocationBits = 4;
  std::array<KnownAllocation, 1 << kAllocationBits> allocations_;
  std::vector<Reservation> reservations_;
};

// Reports a vector instruction whose destination overlaps a source in a way that the reference forbids.
bool admit_overlap(const Instruction& instruction, std::span<const Touch> touches);

}  // namespace belay
