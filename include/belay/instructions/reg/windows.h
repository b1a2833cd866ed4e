#pragma once

// Tells inlined loads and stores where UB's bytes are. A tile whose copy has been put off is still in global
// memory, and is read there.

#include "belay/device/instruction.h"

namespace belay::reg {

// The shape of a load or store of whole registers.
struct Transfer {
  uint16_t bytes;
  uint8_t alignment;
  Access access;
};

// Addresses in UB that can be used without asking the library. All zero if it is closed.
struct Window {
  intptr_t begin, load_end, store_end;
  intptr_t shift;  // From an address to where its bytes are.

  BELAY_API bool admits(intptr_t address, uint32_t bytes, Access access) const {
    return address >= begin && address <= (access == Access::Read ? load_end : store_end) - bytes;
  }
};

class Windows {
 public:
  // The window that is likeliest to hold the address, which may be any.
  BELAY_API const Window& near(intptr_t address) const { return all_[number_for_[page_of(address)]]; }

  // Takes the place of the oldest, if there is no room.
  const Window& open(const Window& window);
  void close_all();

 private:
  static constexpr int kPageBytes = 1024, kPages = 256, kMost = 16;

  BELAY_API static uintptr_t page_of(uintptr_t address) { return address / kPageBytes % kPages; }

  Window all_[kMost] = {};
  uint8_t number_for_[kPages] = {};
  uint32_t opened_ = 0;
};

}  // namespace belay::reg
