#include "device/state_table.h"

#include <atomic>

#include "support/error.h"

namespace belay {

size_t StateTable::next_slot() {
  static std::atomic<size_t> slots = 0;
  const size_t slot = slots++;
  if (slot >= kMostTypes)
    throw Error("a core can keep {} kinds of state, and the library has more", kMostTypes);
  return slot;
}

void* StateTable::make(size_t slot, Holder* (*new_holder)()) {
  if (!holders_[slot]) holders_[slot].reset(new_holder());
  states_[slot] = holders_[slot]->renew();
  used_slots_.push_back(slot);
  return states_[slot];
}

void StateTable::reset() {
  for (const size_t slot : used_slots_) holders_[slot]->renew();
}

void StateTable::clear() {
  for (const size_t slot : used_slots_) {
    states_[slot] = nullptr;
    holders_[slot]->end();
  }
  used_slots_.clear();
}

}  // namespace belay
