#include "device/state_table.h"

namespace belay {

size_t StateTable::next_slot() {
  static std::atomic<size_t> slots = 0;
  return slots++;
}

}  // namespace belay
