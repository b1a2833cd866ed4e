#pragma once

#include <atomic>
#include <memory>
#include <vector>

namespace belay {

// Holds at most one object of each type, made on first use. It lets an instruction family keep its
// registers with the core, while the core knows no family.
class StateTable {
 public:
  template <class State>
  State& get() {
    static const size_t slot = next_slot();
    if (slot >= states_.size()) [[unlikely]]
      states_.resize(slot + 1);
    if (!states_[slot]) [[unlikely]]
      states_[slot] = std::make_shared<State>();
    return *static_cast<State*>(states_[slot].get());
  }

  void clear() { states_.clear(); }

 private:
  static size_t next_slot();

  std::vector<std::shared_ptr<void>> states_;
};

}  // namespace belay
