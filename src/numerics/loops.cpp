#include "belay/numerics/loops.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "numerics/loop_body.h"

namespace belay {
namespace {

using StepBuffer = std::byte[kMaxStepBytes];

// Leaves the rest of a last, partly written byte as it is.
void copy_bits(std::byte* to, const std::byte* from, size_t bits) {
  std::memcpy(to, from, bits / 8);
  if (bits % 8 == 0) return;
  const auto written = static_cast<std::byte>((1 << bits % 8) - 1);
  to[bits / 8] = (to[bits / 8] & ~written) | (from[bits / 8] & written);
}

void run_padded(const LoopBody& body, LoopMode mode, size_t steps_done, size_t lanes, std::byte* destination,
                const Cursor* sources) {
  alignas(64) StepBuffer padded[3], result;
  Cursor tails[3];
  for (int i = 0; i < 3 && body.source_bits[i]; ++i) {
    tails[i] = sources[i];
    if (sources[i].stride == 0) continue;
    std::memset(padded[i], 0, kMaxStepBytes);
    std::memcpy(padded[i], sources[i].data + steps_done * sources[i].stride,
                (lanes * body.source_bits[i] + 7) / 8);
    tails[i].data = padded[i];
  }
  body.run(1, result, tails, mode);
  copy_bits(destination + (steps_done << body.log2_step) * body.result_bits / 8, result,
            lanes * body.result_bits);
}

Cursor array_cursor(const LoopBody& body, unsigned source, const void* data) {
  return {static_cast<const std::byte*>(data), body.step_bytes(source)};
}

struct Cursors {
  __attribute__((always_inline)) Cursors(const LoopBody& body, const Source (&sources)[3],
                                         unsigned lanes_per_element) {
    for (unsigned i = 0; i < 3 && body.source_bits[i]; ++i) {
      if (sources[i].is_scalar)
        fill_step(scalars[i], sources[i].data, body.source_bits[i] * lanes_per_element);
      each[i] = sources[i].is_scalar ? Cursor{scalars[i], 0} : array_cursor(body, i, sources[i].data);
    }
  }

  alignas(64) StepBuffer scalars[3];
  Cursor each[3] = {};
};

}  // namespace

void run_ragged(const LoopBody& body, LoopMode mode, size_t lanes, std::byte* destination,
                const Cursor* sources) {
  const size_t steps = lanes >> body.log2_step, rest = lanes - (steps << body.log2_step);
  const auto& [a_bits, b_bits, c_bits] = body.source_bits;
  if (steps == 0 || (body.result_bits | a_bits | b_bits | c_bits) % 8 != 0) {
    body.run(steps, destination, sources, mode);
    return run_padded(body, mode, steps, rest, destination, sources);
  }
  // The last step ends with the last lane, so it overlaps the one before.
  const size_t step = size_t{1} << body.log2_step, result_bytes = body.result_bits / 8;
  Cursor last[3];
  bool is_in_place = false;
  for (unsigned i = 0; i < 3 && body.source_bits[i]; ++i) {
    const size_t lane_bytes = sources[i].stride >> body.log2_step;
    last[i] = {sources[i].data + (lanes - step) * lane_bytes, 0};
    is_in_place |= destination < sources[i].data + lanes * lane_bytes &&
                   sources[i].data < destination + lanes * result_bytes;
  }
  std::byte* const end = destination + (lanes - step) * result_bytes;
  alignas(64) StepBuffer held;
  if (is_in_place) body.run(1, held, last, mode);
  body.run(steps, destination, sources, mode);
  if (is_in_place) {
    std::memcpy(end, held, step * result_bytes);
  } else {
    body.run(1, end, last, mode);
  }
}

unsigned Loop::result_bits() const { return bodies_[stage_count_ - 1]->result_bits * lanes_per_element_; }

unsigned Loop::source_bits(unsigned source) const {
  return bodies_[0]->source_bits[source] * lanes_per_element_;
}

void Loop::run(size_t count, std::byte* destination, const Source (&sources)[3]) const {
  const LoopBody& first = *bodies_[0];
  const size_t lanes = count * lanes_per_element_;
  Cursors cursors(first, sources, lanes_per_element_);
  if (stage_count_ == 1) return run_body(first, modes_[0], lanes, destination, cursors.each);

  alignas(64) std::byte between[2][kChunkLanes * sizeof(double)];
  for (size_t done = 0; done < lanes; done += kChunkLanes) {
    const size_t chunk = std::min(kChunkLanes, lanes - done);
    run_body(first, modes_[0], chunk, between[0], cursors.each);
    for (Cursor& cursor : cursors.each) cursor.data += (kChunkLanes >> first.log2_step) * cursor.stride;
    for (int stage = 1; stage < stage_count_; ++stage) {
      const LoopBody& body = *bodies_[stage];
      const Cursor previous = array_cursor(body, 0, between[(stage - 1) % 2]);
      std::byte* result =
          stage + 1 == stage_count_ ? destination + done * body.result_bits / 8 : between[stage % 2];
      run_body(body, modes_[stage], chunk, result, &previous);
    }
  }
}

bool Loop::suits_rows(size_t length) const {
  return stage_count_ == 1 && lanes_per_element_ == 1 && std::countr_zero(length) >= bodies_[0]->log2_step;
}

void Loop::run_rows(size_t rows, size_t length, std::byte* destination, const Source (&sources)[3],
                    const size_t (&pitches)[4]) const {
  const LoopBody& body = *bodies_[0];
  Cursors cursors(body, sources, 1);
  for (; rows > 0; --rows, destination += pitches[0]) {
    body.run(length >> body.log2_step, destination, cursors.each, modes_[0]);
    for (unsigned i = 0; i < 3; ++i) cursors.each[i].data += cursors.each[i].stride ? pitches[i + 1] : 0;
  }
}

void fill(ElementType type, size_t count, void* destination, const void* element) {
  convert_loop(type, type)(count, destination, scalar(element));
}

}  // namespace belay
