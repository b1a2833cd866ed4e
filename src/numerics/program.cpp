#include "numerics/program.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "belay/support/arithmetic.h"

namespace belay {

using Value = Program::Value;

Value Program::refuse(ElementType type) {
  is_valid_ = false;
  return {0, type};
}

Value Program::constant(ElementType type, const void* element) {
  if (constant_count_ == kMaxConstants) return refuse(type);
  std::memcpy(constants_[constant_count_], element, bytes_of(type));
  return {static_cast<uint8_t>(kFirstConstant + constant_count_++), type};
}

Value Program::add_stages(const Loop& loop, unsigned lanes, ElementType result, Value a, Value b, Value c) {
  if (!loop || stage_count_ + loop.stage_count_ > kMaxStages) return refuse(result);
  for (unsigned i = 0; i < loop.stage_count_; ++i, b = c = {}) {
    const LoopBody* body = loop.bodies_[i];
    const auto slot = static_cast<uint8_t>(kFirstBuffer + stage_count_);
    stages_[stage_count_++] = {
        body, loop.modes_[i], static_cast<uint8_t>(lanes), slot, {a.slot, b.slot, c.slot}};
    widest_bytes_ = std::max<unsigned>(widest_bytes_, body->result_bits * lanes / 64);
    a = {slot, result};
  }
  return a;
}

Value Program::apply(const Loop& loop, ElementType result, Value a, Value b, Value c) {
  if (loop && loop.source_bits(1) == 0 && is_constant(a)) {
    alignas(16) std::byte folded[bytes_of(ElementType::C128)] = {};
    loop(1, folded, constants_[a.slot - kFirstConstant]);
    return constant(result, folded);
  }
  return add_stages(loop, 8 * loop.lanes_per_element_, result, a, b, c);
}

Value Program::apply_to_bits(const Loop& loop, Value a, Value b) {
  return add_stages(loop, 1, a.type, a, b, {});
}

Value Program::convert(Value value, ElementType type, Rounding rounding, Overflow overflow) {
  return value.type == type ? value : apply(convert_loop(type, value.type, rounding, overflow), type, value);
}

void Program::finish(std::span<const Value> results) {
  const auto copy = [&](Value value) {
    const Loop loop = convert_loop(value.type, value.type);
    return add_stages(loop, 8 * loop.lanes_per_element_, value.type, value, {}, {});
  };
  output_count_ = results.size();
  // An output may be an input too, so no result is left in an input while another is written.
  Value held[kMaxOperands];
  std::ranges::transform(results, held, [&](Value value) {
    return value.slot < kMaxOperands && results.size() > 1 ? copy(value) : value;
  });
  for (unsigned output = 0; output < output_count_; ++output) {
    const bool is_latest =
        output_count_ == 1 && stage_count_ != 0 && held[0].slot == stages_[stage_count_ - 1].result;
    if (!is_latest) copy(held[output]);
    if (!is_valid_) return;
    stages_[stage_count_ - 1].result = output;
  }
  if (stage_count_ > 1) share_buffers();
}

// Until now each stage has had a slot of its own.
void Program::share_buffers() {
  uint8_t last_reader[kMaxSlots], buffer_of[kMaxSlots];
  for (unsigned i = 0; i < stage_count_; ++i)
    for (const uint8_t source : stages_[i].sources) last_reader[source] = i;

  uint64_t taken = 0;
  for (unsigned i = 0; i < stage_count_; ++i) {
    Stage& stage = stages_[i];
    if (stage.result >= kFirstBuffer) {
      const int buffer = buffer_of[stage.result] = std::countr_one(taken);
      if (buffer == 64) return void(refuse({}));
      taken |= uint64_t{1} << buffer;
      buffer_count_ = std::max<int>(buffer_count_, buffer + 1);
      stage.result = kFirstBuffer + buffer;
    }
    for (uint8_t& source : stage.sources) {
      if (source < kFirstBuffer) continue;
      if (last_reader[source] == i) taken &= ~(uint64_t{1} << buffer_of[source]);
      source = kFirstBuffer + buffer_of[source];
    }
  }
}

void Program::bind(Rows (&slots)[kMaxSlots], std::byte* memory, int64_t rows, int64_t pitch) const {
  for (unsigned i = 0; i < constant_count_; ++i)
    slots[kFirstConstant + i] = {const_cast<std::byte*>(constants_[i]), 0, true};
  for (unsigned i = 0; i < buffer_count_; ++i)
    slots[kFirstBuffer + i] = {memory + i * rows * pitch, pitch, false};
}

bool Program::suits_short_rows() const {
  return stage_count_ == 1 && stages_[0].body->run_rows != nullptr && stages_[0].lanes == 8;
}

void Program::run_row_by_row(const Stage& stage, const Rows* slots, int64_t rows, size_t lanes) {
  const LoopBody& body = *stage.body;
  const Rows& result = slots[stage.result];
  alignas(64) std::byte copies[3][kMaxStepBytes];
  Cursor cursors[3];
  for (int64_t row = 0; row < rows; ++row) {
    for (unsigned i = 0; i < 3 && body.source_bits[i] != 0; ++i) {
      const Rows& source = slots[stage.sources[i]];
      const std::byte* data = source.data + row * source.pitch;
      if (!source.is_scalar) {
        cursors[i] = {data, body.step_bytes(i)};
      } else if (row == 0 || source.pitch != 0) {
        fill_step(copies[i], data, body.source_bits[i] * stage.lanes / 8);
        cursors[i] = {copies[i], 0};
      }
    }
    run_body(body, stage.mode, lanes, result.data + row * result.pitch, cursors);
  }
}

void Program::run(const Rows (&slots)[kMaxSlots], int64_t rows, int64_t length) const {
  for (const Stage& stage : std::span(stages_, stage_count_)) {
    const LoopBody& body = *stage.body;
    const Rows &a = slots[stage.sources[0]], &b = slots[stage.sources[1]];
    const size_t lanes = ceil_div(size_t(length) * stage.lanes, 8u);
    // A complex scalar is two lanes.
    const int most_scalars = stage.lanes == 8;
    if (body.run_rows != nullptr && lanes >> body.log2_step != 0 &&
        a.is_scalar + b.is_scalar <= most_scalars) {
      body.run_rows(rows, lanes, slots[stage.result], a, b, stage.mode);
    } else {
      run_row_by_row(stage, slots, rows, lanes);
    }
  }
}

void Program::run_strided(const Rows (&slots)[kMaxSlots], int64_t rows, int64_t length) const {
  const Stage& stage = stages_[0];
  Rows operands[] = {slots[stage.result], slots[stage.sources[0]], slots[stage.sources[1]],
                     slots[stage.sources[2]]};
  for (; rows > 0; --rows) {
    stage.body->run_strided(length, operands, stage.mode);
    for (Rows& operand : operands) operand.data += operand.pitch;
  }
}

}  // namespace belay
