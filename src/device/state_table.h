#pragma once

#include <memory>
#include <optional>
#include <vector>

namespace belay {

// Holds at most one object of each type, made on first use. It lets an instruction family keep its
// registers with the core, while the core knows no family.
class StateTable {
 public:
  template <class State>
  State& get() {
    const size_t slot = kSlotOf<State>;
    if (slot < slots_.size() && slots_[slot].state != nullptr) [[likely]]
      return *static_cast<State*>(slots_[slot].state);
    return *static_cast<State*>(make(slot, []() -> Holder* { return new HolderOf<State>; }));
  }

  // Makes every object new again, at its old address.
  void reset();
  // Ends every object. Their memory is kept for the next.
  void clear();

 private:
  struct Holder {
    virtual ~Holder() = default;
    virtual void* renew() = 0;
    virtual void end() = 0;
  };

  template <class State>
  struct HolderOf final : Holder {
    void* renew() override { return &state.emplace(); }
    void end() override { state.reset(); }

    std::optional<State> state;
  };

  struct Slot {
    void* state = nullptr;
    std::unique_ptr<Holder> holder;
  };

  static size_t next_slot();
  template <class State>
  static inline const size_t kSlotOf = next_slot();
  void* make(size_t slot, Holder* (*new_holder)());

  std::vector<Slot> slots_;
};

}  // namespace belay
