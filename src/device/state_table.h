#pragma once

#include <atomic>
#include <functional>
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
    if (!states_[slot]) [[unlikely]] {
      const auto state = std::make_shared<State>();
      states_[slot] = state;
      resets_.emplace_back([made = state.get()] { std::destroy_at(made), std::construct_at(made); });
    }
    return *static_cast<State*>(states_[slot].get());
  }

  // Makes every object new again, at its old address.
  void reset() {
    for (const auto& reset_one : resets_) reset_one();
  }

  void clear() {
    states_.clear();
    resets_.clear();
  }

 private:
  static size_t next_slot();

  std::vector<std::shared_ptr<void>> states_;
  std::vector<std::function<void()>> resets_;
};

}  // namespace belay
