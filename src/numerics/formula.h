#pragma once

#include "belay/numerics/loops.h"

namespace belay {

// A few loops that feed each other. They run piece by piece, so that what passes between them stays in the
// nearest cache. The last one applied gives the result.
class Formula {
 public:
  static constexpr unsigned kMaxInputs = 4;

  // An input, by its index, or the result of a loop.
  struct Value {
    uint8_t slot;
    ElementType type;
  };

  // Leaves the steps unset: every instruction makes one of these.
  Formula() {}

  Value apply(const Loop& loop, ElementType result, Value a, Value b = {}, Value c = {});
  Value apply(Op op, Overflow overflow, Value a, Value b = {}, Value c = {}) {
    return apply(arithmetic_loop(op, a.type, overflow), a.type, a, b, c);
  }
  // Adds no loop if the value has that type already.
  Value convert(Value value, ElementType type, Rounding rounding = Rounding::NearestEven,
                Overflow overflow = Overflow::Natural) {
    return value.type == type ? value
                              : apply(convert_loop(type, value.type, rounding, overflow), type, value);
  }

  // False if one of the loops does not exist.
  bool is_valid() const { return is_valid_; }

  void operator()(size_t count, std::byte* destination, const Source (&inputs)[kMaxInputs]) const;

  // As for a Loop.
  bool suits_rows(size_t length) const { return step_count_ == 1 && steps_[0].loop.suits_rows(length); }
  void run_rows(size_t rows, size_t length, std::byte* destination, size_t pitch,
                const Source (&inputs)[kMaxInputs], const size_t (&pitches)[kMaxInputs]) const {
    const auto& [a, b, c] = steps_[0].sources;
    steps_[0].loop.run_rows(rows, length, destination, {inputs[a], inputs[b], inputs[c]},
                            {pitch, pitches[a], pitches[b], pitches[c]});
  }

  bool is_single_loop() const { return step_count_ == 1; }
  // Calls `use(loop, sources)` for a formula that is a single loop.
  template <class Use>
  void with_single_loop(const Source (&inputs)[kMaxInputs], const Use& use) const {
    const auto& [a, b, c] = steps_[0].sources;
    const Source sources[] = {inputs[a], inputs[b], inputs[c]};
    use(steps_[0].loop, sources);
  }

 private:
  static constexpr unsigned kMaxSteps = 6;

  struct Step {
    Step() {}

    union {
      Loop loop;
    };
    uint8_t sources[3];
  };

  uint8_t step_count_ = 0;
  bool is_valid_ = true;
  Step steps_[kMaxSteps];
};

}  // namespace belay
