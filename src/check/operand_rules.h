#pragma once

#include <array>
#include <span>

#include "check/touch.h"
#include "device/fault.h"
#include "device/global_memory.h"
#include "device/mapped_memory.h"

namespace belay {

// No process maps its first pages, so an address there is a null pointer plus an offset.
constexpr uintptr_t kLowestAddress = 1 << 16;

// The rules that an instruction can break by itself: bounds, lifetime, alignment and overlap.
class OperandRules {
 public:
  void reset(HostMemory host_memory) {
    host_memory_ = host_memory;
    for (KnownAllocation& known : allocations_) known.address = &kNowhere;
    reservations_.clear();
  }

  void note_reservation(const Call& call, const Region& region, const char* kind);
  // A note on where the kernel set aside the local byte at `address`, if it did.
  std::optional<Fault::Note> reservation_note(const std::byte* address) const;

  // Reports what is wrong with the operand, if anything, and fills in its allocation.
  bool admit(const Call& call, Touch& touch) {
    const Operand& operand = *touch.operand;
    if (touch.is_global) return admit_global(call, touch);
    return is_sound_local(operand.region, touch.hull, operand.alignment) || admit_odd_local(call, touch);
  }

  // The same without a report, for an operand that starts on a block if it is local. It also says no to
  // global memory that the runtime did not allocate.
  __attribute__((always_inline)) bool is_plainly_sound(const Region& region, Touch& touch) {
    if (!touch.is_global) return is_sound_local(region, touch.hull, kBlockBytes);
    const auto& allocation = allocation_at(region.bounds.begin).allocation;
    if (!allocation || allocation->freed) return false;
    touch.allocation = allocation->extent;
    return reach(*allocation, touch.effect == Effect::Read).contains(touch.hull);
  }

  // The most that `access` may touch through the region: nothing, if it is stale.
  Extent limits(const Region& region, Access access);

 private:
  static inline const std::byte kNowhere{};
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

  static bool is_sound_local(const Region& region, Extent bytes, unsigned alignment) {
    return region.bounds.contains(bytes) && !(region.buffer && region.buffer->released) &&
           (reinterpret_cast<uintptr_t>(region.data) & (alignment - 1)) == 0;
  }
  static Extent reach(const Allocation& allocation, bool only_reads) {
    std::byte* const begin = allocation.extent.begin;
    return only_reads ? Extent{begin, begin + allocation.readable_bytes} : allocation.extent;
  }
  KnownAllocation& allocation_at(const std::byte* address) {
    KnownAllocation& known = allocations_[hash_of(address, kAllocationBits)];
    if (known.address != address) [[unlikely]]
      look_up(known, address);
    return known;
  }
  static void look_up(KnownAllocation& known, const std::byte* address);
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
