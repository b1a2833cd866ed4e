#pragma once

#include <span>

#include "numerics/loop_body.h"

namespace belay {

// Loops that feed each other, prepared once to run on many small tiles. Where a Formula is the few loops of
// one instruction, this holds a whole expression: constants, several results, and buffers that are reused.
class Program {
 public:
  static constexpr unsigned kMaxOperands = 16;
  static constexpr unsigned kMaxConstants = 32;
  static constexpr unsigned kMaxStages = 128;
  static constexpr unsigned kMaxSlots = kMaxOperands + kMaxConstants + kMaxStages;

  // An operand, by its index; or a constant, or the result of a loop.
  struct Value {
    uint8_t slot;
    ElementType type;
  };

  // Leaves the stages and constants unset.
  Program() {}

  Value constant(ElementType type, const void* element);
  Value apply(const Loop& loop, ElementType result, Value a, Value b = {}, Value c = {});
  // For a loop on bytes, and values that have one bit for each element.
  Value apply_to_bits(const Loop& loop, Value a, Value b = {});
  // Adds no loop if the value has that type already.
  Value convert(Value value, ElementType type, Rounding rounding = Rounding::NearestEven,
                Overflow overflow = Overflow::Natural);
  // Ends the program. Result i goes to operand i, after all that is read.
  void finish(std::span<const Value> results);

  // False if one of the loops does not exist, or the program is too long.
  bool is_valid() const { return is_valid_; }
  unsigned output_count() const { return output_count_; }
  unsigned stage_count() const { return stage_count_; }
  unsigned buffer_count() const { return buffer_count_; }
  unsigned widest_bytes() const { return widest_bytes_; }
  // Whether it gets through many short rows as quickly as through one long one.
  bool suits_short_rows() const;
  // Whether it has run_strided.
  bool suits_strides() const {
    return stage_count_ == 1 && stages_[0].lanes == 8 * stages_[0].body->strided_lanes;
  }

  // Sets all slots but the operands'. Each buffer takes `rows` of `pitch` bytes from `memory`.
  void bind(Rows (&slots)[kMaxSlots], std::byte* memory, int64_t rows, int64_t pitch) const;
  void run(const Rows (&slots)[kMaxSlots], int64_t rows, int64_t length) const;
  // For operands whose elements are `step` apart.
  void run_strided(const Rows (&slots)[kMaxSlots], int64_t rows, int64_t length) const;

 private:
  static constexpr unsigned kFirstConstant = kMaxOperands, kFirstBuffer = kFirstConstant + kMaxConstants;

  struct Stage {
    const LoopBody* body;
    LoopMode mode;
    uint8_t lanes;  // For eight elements.
    uint8_t result;
    uint8_t sources[3];
  };

  static bool is_constant(Value value) { return kFirstConstant <= value.slot && value.slot < kFirstBuffer; }
  Value add_stages(const Loop& loop, unsigned lanes, ElementType result, Value a, Value b, Value c);
  Value refuse(ElementType type);
  void share_buffers();
  static void run_row_by_row(const Stage& stage, const Rows* slots, int64_t rows, size_t lanes);

  bool is_valid_ = true;
  uint8_t output_count_ = 0, stage_count_ = 0, constant_count_ = 0, buffer_count_ = 0, widest_bytes_ = 1;
  Stage stages_[kMaxStages];
  alignas(16) std::byte constants_[kMaxConstants][bytes_of(ElementType::C128)];
};

}  // namespace belay
