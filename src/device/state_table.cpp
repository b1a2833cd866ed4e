#include "device/state_table.h"

#include <atomic>
#include <utility>

namespace belay {

size_t StateTable::next_slot() {
  static std::atomic<size_t> slots = 0;
  return slots++;
}

void* StateTable::make(size_t slot, Holder* (*new_holder)()) {
  if (slot >= slots_.size()) slots_.resize(slot + 1);
  if (!slots_[slot].holder) slots_[slot].holder.reset(new_holder());
  // A constructor may ask for other states, which moves the slots.
  void* const state = slots_[slot].holder->renew();
  slots_[slot].state = state;
  return state;
}

void StateTable::reset() {
  for (const Slot& slot : slots_) {
    if (slot.state != nullptr) slot.holder->renew();
  }
}

void StateTable::clear() {
  for (Slot& slot : slots_) {
    if (std::exchange(slot.state, nullptr) != nullptr) slot.holder->end();
  }
}

}  // namespace belay
