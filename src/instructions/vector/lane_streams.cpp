// The active lanes of several repeats are gathered into dense rows, so that one call of a SIMD loop serves
// them all. Streams that are dense already are used where they lie.

#include "instructions/vector/lane_streams.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>

#include "belay/support/arithmetic.h"

namespace belay {
namespace {

constexpr size_t kStagingBytes = 4096;
// Rows are copied in whole blocks, so the last may run over. Two blocks keep an array of these aligned.
using Staging = std::byte[kStagingBytes + 2 * kBlockBytes];

// Repeats that run together.
struct Rows {
  uint64_t first;
  uint32_t count;
  uint32_t active_lanes;  // Up to the last that the mask keeps.
  uint32_t lanes;         // The same, rounded up to whole bytes of every stream.

  uint32_t bytes(const LaneStream& stream) const { return lanes * stream.bits / 8; }
  uint32_t active_bytes(const LaneStream& stream) const { return ceil_div(active_lanes * stream.bits, 8); }
  std::byte* start(const LaneStream& stream) const { return stream.data + first * stream.repeat_stride; }

  bool has_dense_rows(const LaneStream& stream) const {
    return lanes == active_lanes && (stream.block_stride == kBlockBytes || bytes(stream) <= kBlockBytes);
  }
  bool is_dense(const LaneStream& stream) const {
    return has_dense_rows(stream) && (count == 1 || stream.repeat_stride == bytes(stream));
  }
};

void gather(const LaneStream& stream, const Rows& rows, std::byte* to) {
  const uint32_t bytes = rows.active_bytes(stream), pitch = rows.bytes(stream);
  const uint32_t block_stride = stream.block_stride, repeat_stride = stream.repeat_stride;
  const std::byte* row = rows.start(stream);
  for (uint32_t left = rows.count; left > 0; --left, row += repeat_stride, to += pitch) {
    if (stream.bits == 1) {
      std::memcpy(to, row, bytes);
      continue;
    }
    const std::byte* block = row;
    for (uint32_t offset = 0; offset < bytes; offset += kBlockBytes, block += block_stride)
      std::memcpy(to + offset, block, kBlockBytes);
  }
}

// Has a one for each bit of a row that is written.
struct WriteMask {
  WriteMask(const Repeats& repeats, const Rows& rows, const LaneStream& stream) {
    const uint32_t length = rows.active_bytes(stream);
    std::memset(bytes, 0, sizeof(bytes));
    if (stream.bits == 1) {
      std::memcpy(bytes, repeats.mask.words, length);
    } else if (repeats.is_leading()) {
      std::memset(bytes, 0xFF, length);
      whole_bytes = length - length % kBlockBytes;
    } else if (stream.bits == 4) {
      for (uint32_t i = 0; i < length; ++i) bytes[i] = repeats.mask[2 * i] ? 0xFF : 0;
    } else {
      const uint64_t ones = ~uint64_t{0}, zeros = 0;
      select_loop(integer_type(stream.bits, false))(repeats.lanes, bytes, scalar(&ones), scalar(&zeros),
                                                    repeats.mask.words);
    }
  }

  alignas(kBlockBytes) uint8_t bytes[kRepeatBytes];
  uint32_t whole_bytes = 0;  // Of the leading blocks that are written whole.
};

void blend_block(std::byte* to, const std::byte* from, const uint8_t* mask) {
  using Block = uint8_t __attribute__((vector_size(kBlockBytes)));
  Block old, fresh, written;
  std::memcpy(&old, to, kBlockBytes);
  std::memcpy(&fresh, from, kBlockBytes);
  std::memcpy(&written, mask, kBlockBytes);
  const Block blended = (old & ~written) | (fresh & written);
  std::memcpy(to, &blended, kBlockBytes);
}

void scatter(const std::byte* from, const Rows& rows, const WriteMask& mask, const LaneStream& stream) {
  const uint32_t bytes = rows.active_bytes(stream), pitch = rows.bytes(stream),
                 whole_bytes = mask.whole_bytes;
  const uint32_t block_stride = stream.block_stride, repeat_stride = stream.repeat_stride;
  std::byte* row = rows.start(stream);
  for (uint32_t left = rows.count; left > 0; --left, row += repeat_stride, from += pitch) {
    std::byte* block = row;
    uint32_t offset = 0;
    for (; offset < whole_bytes; offset += kBlockBytes, block += block_stride)
      std::memcpy(block, from + offset, kBlockBytes);
    for (; offset < bytes; offset += kBlockBytes, block += block_stride)
      blend_block(block, from + offset, mask.bytes + offset);
  }
}

// A comparison writes all of its bits, and clears those that the mask drops.
void scatter_bits(const std::byte* from, const Rows& rows, const WriteMask& mask, const LaneStream& stream,
                  uint32_t row_bytes) {
  std::byte* row = rows.start(stream);
  for (uint32_t left = rows.count; left > 0; --left, row += stream.repeat_stride, from += rows.bytes(stream))
    for (uint32_t i = 0; i < row_bytes; ++i)
      row[i] = mask.bytes[i] ? from[i] & std::byte{mask.bytes[i]} : std::byte{};
}

class Runner {
 public:
  Runner(const Formula& formula, const Repeats& repeats, Overlap overlap, const LaneStream& destination,
         std::span<const LaneStream> sources)
      : formula_(formula),
        repeats_(repeats),
        overlap_(overlap),
        destination_(destination),
        sources_(sources) {
    narrowest_ = widest_ = destination.bits;
    for (const LaneStream& source : sources) {
      narrowest_ = std::min(narrowest_, source.bits);
      widest_ = std::max(widest_, source.bits);
    }
  }

  // Runs the repeats [first, end), each on `active_lanes`.
  void run(uint64_t first, uint64_t end, uint32_t active_lanes) {
    Rows rows = {first, 1, active_lanes, narrowest_ < 8 ? round_up(active_lanes, 8u) : active_lanes};
    const bool writes_all = !repeats_.is_masked || (repeats_.is_leading() && destination_.bits > 1);
    can_write_in_place_ =
        writes_all && overlap_ != Overlap::Unpredictable && rows.has_dense_rows(destination_);
    goes_row_by_row_ = can_write_in_place_ && formula_.suits_rows(rows.lanes);
    const bool can_batch = goes_row_by_row_ || overlap_ == Overlap::Harmless;
    const uint32_t batch = can_batch ? 8 * kStagingBytes / (rows.lanes * widest_) : 1;
    mask_.reset();
    for (; rows.first < end; rows.first += batch) {
      rows.count = std::min<uint64_t>(batch, end - rows.first);
      run(rows);
    }
  }

 private:
  void run(const Rows& rows) {
    alignas(64) Staging staged[Formula::kMaxInputs], result;
    Source inputs[Formula::kMaxInputs];
    size_t pitches[Formula::kMaxInputs] = {};
    for (size_t i = 0; i < sources_.size(); ++i) {
      const LaneStream& source = sources_[i];
      if (source.is_scalar) {
        inputs[i] = scalar(source.data);
      } else if (goes_row_by_row_ ? rows.has_dense_rows(source) : rows.is_dense(source)) {
        inputs[i] = rows.start(source);
        pitches[i] = source.repeat_stride;
      } else {
        gather(source, rows, staged[i]);
        inputs[i] = staged[i];
        pitches[i] = rows.bytes(source);
      }
    }
    std::byte* const start = rows.start(destination_);
    if (goes_row_by_row_)
      return formula_.run_rows(rows.count, rows.lanes, start, destination_.repeat_stride, inputs, pitches);
    const size_t count = size_t{rows.count} * rows.lanes;
    if (can_write_in_place_ && rows.is_dense(destination_)) return formula_(count, start, inputs);

    formula_(count, result, inputs);
    if (!mask_) mask_.emplace(repeats_, rows, destination_);
    if (destination_.bits > 1) return scatter(result, rows, *mask_, destination_);
    scatter_bits(result, rows, *mask_, destination_, (repeats_.is_masked ? repeats_.lanes : rows.lanes) / 8);
  }

  const Formula& formula_;
  const Repeats& repeats_;
  Overlap overlap_;
  const LaneStream& destination_;
  std::span<const LaneStream> sources_;
  bool can_write_in_place_ = false;
  bool goes_row_by_row_ = false;
  uint8_t narrowest_, widest_;
  std::optional<WriteMask> mask_;
};

}  // namespace

void run_repeats(const Formula& formula, const Repeats& repeats, Overlap overlap,
                 const LaneStream& destination, std::span<const LaneStream> sources) {
  Runner runner(formula, repeats, overlap, destination, sources);
  const uint64_t whole = repeats.count >> std::countr_zero(repeats.lanes);
  runner.run(0, whole, repeats.span());
  if (whole < repeats.times) runner.run(whole, repeats.times, repeats.count - whole * repeats.lanes);
}

}  // namespace belay
