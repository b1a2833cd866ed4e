// Chains single steps into a conversion between any two types.

#include "numerics/conversions.h"

namespace belay {
namespace {

using E = ElementType;

class Route {
 public:
  Route(E from, LoopMode mode) : type_(from == E::Bool ? E::U8 : from), mode_(mode) {}

  Loop to(E type) {
    if (bits_of(type_) == 4) {
      loop_.then(steps_.unpack_nibbles);
      if (type_ == E::I4) type_ = E::I8;
    }
    if (is_float(type)) {
      to_float(type);
    } else {
      to_integer(type);
    }
    if (bits_of(type) == 4) loop_.then(steps_.pack_nibbles, type == E::I4 ? mode_ : LoopMode{});
    return loop_;
  }

 private:
  void step(E type, LoopMode mode) {
    if (type == type_) return;
    const bool is_nearest = mode.rounding == Rounding::NearestEven;
    if (const LoopBody* quick = is_nearest ? steps_.nearest(type, type_) : nullptr) {
      loop_.then(quick);
      if (mode.overflow != Overflow::Natural) loop_.then(steps_.saturate(type), mode);
    } else {
      loop_.then(steps_.direct(type, type_), mode);
    }
    type_ = type;
  }

  // Rounding to odd on the way keeps the last rounding correct.
  void pass_through(E type) { step(type, {Rounding::Odd}); }

  void to_float(E type) {
    const LoopMode mode = {mode_.rounding, bits_of(type) >= 32 ? Overflow::Natural : mode_.overflow};
    const bool is_quick = mode.rounding == Rounding::NearestEven && steps_.nearest(type, type_);
    if (!is_quick && !steps_.direct(type, type_)) pass_through(E::F32);
    step(type, mode);
  }

  void to_integer(E type) {
    if (is_integer(type_)) return step(type == E::I4 ? E::I8 : type, mode_);
    if (type_ != E::F64) pass_through(E::F32);
    if (bits_of(type) == 64) pass_through(E::F64);
    step(type, mode_);
  }

  const Conversions& steps_ = conversions();
  E type_;
  LoopMode mode_;
  Loop loop_;
};

Loop copy_loop(unsigned bits) {
  const Conversions& steps = conversions();
  if (bits == 4) return Loop(steps.unpack_nibbles).then(steps.pack_nibbles);
  const E word = integer_type(bits, false);
  return Loop(steps.direct(word, word));
}

}  // namespace

const LoopBody* saturation_body(ElementType type) { return conversions().saturate(type); }

Loop convert_loop(ElementType to, ElementType from, Rounding rounding, Overflow overflow) {
  if (is_complex(to) != is_complex(from)) return {};
  if (is_complex(to))
    return convert_loop(real_type_of(to), real_type_of(from), rounding, overflow).in_pairs();
  if (to == from || (from == E::Bool && to == E::U8)) return copy_loop(bits_of(to));
  return Route(from, {rounding, overflow}).to(to);
}

Loop round_loop(ElementType type, Rounding rounding) {
  Loop loop(conversions().round_to_whole(real_type_of(type)), {rounding});
  return is_complex(type) ? loop.in_pairs() : loop;
}

}  // namespace belay
