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
// Rows are copied in whole blocks, so the last may run over.
using Staging = std::byte[kStagingBytes + kBlockBytes];

// Repeats that run together.
struct Rows {
  uint64_t first;
  uint32_t count;
  uint32_t active_lanes;  // Up to the last that the mask keeps.
  uint32_t lanes;         // The same, rounded up to whole bytes of every stream.

  uint32_t bytes(const LaneStream& stream) const { return lanes * stream.bits / 8; }
  uint32_t active_bytes(const LaneStream& stream) const { return ceil_div(active_lanes * stream.bits, 8); }
  std::byte* start(const LaneStream& stream) const { return stream.data + first * stream.repeat_stride; }

  bool is_dense(const LaneStream& stream) const {
    return lanes == active_lanes && (stream.block_stride == kBlockBytes || bytes(stream) <= kBlockBytes) &&
           (count == 1 || stream.repeat_stride == bytes(stream));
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
    } else {
      const int log2_bits = std::countr_zero(stream.bits);
      for (uint32_t i = 0; i < length; ++i) bytes[i] = repeats.mask[8 * i >> log2_bits] ? 0xFF : 0;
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
    const uint32_t lanes = narrowest_ < 8 ? round_up(active_lanes, 8u) : active_lanes;
    const uint64_t batch = overlap_ == Overlap::Harmless ? 8 * kStagingBytes / (lanes * widest_) : 1;
    mask_.reset();
    for (; first < end; first += batch)
      run({first, static_cast<uint32_t>(std::min(batch, end - first)), active_lanes, lanes});
  }

 private:
  void run(const Rows& rows) {
    alignas(64) Staging staged[Formula::kMaxInputs], result;
    Source inputs[Formula::kMaxInputs];
    for (size_t i = 0; i < sources_.size(); ++i) {
      const LaneStream& source = sources_[i];
      if (source.is_scalar) {
        inputs[i] = scalar(source.data);
      } else if (rows.is_dense(source)) {
        inputs[i] = rows.start(source);
      } else {
        gather(source, rows, staged[i]);
        inputs[i] = staged[i];
      }
    }
    const size_t count = size_t{rows.count} * rows.lanes;
    const bool writes_all = !repeats_.is_masked || (is_leading_ && destination_.bits > 1);
    if (writes_all && overlap_ != Overlap::Unpredictable && rows.is_dense(destination_))
      return formula_(count, rows.start(destination_), inputs);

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
  bool is_leading_ = repeats_.is_leading();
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
