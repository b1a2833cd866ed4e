#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace belay {

struct OffsetSummary {
  uint32_t lowest, highest;
  uint32_t bits;  // Every bit that is set in some offset.
};
OffsetSummary summarize(std::span<const uint32_t> offsets);

// Collects the `unit` bytes at each offset from `base`.
void gather(unsigned unit, std::span<const uint32_t> offsets, std::byte* destination, const std::byte* base);
void scatter(unsigned unit, std::span<const uint32_t> offsets, std::byte* base, const std::byte* source);

// How far past its last element compress() may write.
constexpr size_t kCompressSlackBytes = 256;

// Keeps the elements whose bit is set, and returns how many. Both arrays may be read up to the next multiple
// of 64 elements.
size_t compress(unsigned element_bytes, size_t count, std::byte* destination, const std::byte* source,
                const std::byte* bits);

}  // namespace belay
