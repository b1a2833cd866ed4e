#pragma once

#include <array>
#include <boost/container/static_vector.hpp>
#include <memory>
#include <optional>

namespace belay {

// Holds at most one object of each type, made on first use. It lets an instruction family keep its
// registers with the core, while the core knows no family.
class StateTable {
 public:
  template <class State>
  State& get() {
    if (State* state = find<State>()) [[likely]]
      return *state;
    return *static_cast<State*>(make(kSlotOf<State>, []() -> Holder* { return new HolderOf<State>; }));
  }
  // Null if there has been no use yet.
  template <class State>
  State* find() const {
    return static_cast<State*>(states_[kSlotOf<State>]);
  }

  // Makes every object new again, at its old address.
  void reset();
  // Ends every object. Their memory is kept for the next.
  void clear();

 private:
  static constexpr size_t kMostTypes = 96;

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

  static size_t next_slot();
  template <class State>
  static inline const size_t kSlotOf = next_slot();
  __attribute__((cold)) void* make(size_t slot, Holder* (*new_holder)());

  std::array<void*, kMostTypes> states_{};
  std::array<std::unique_ptr<Holder>, kMostTypes> holders_;
  boost::container::static_vector<uint8_t, kMostTypes> used_slots_;
};

}  // namespace belay
