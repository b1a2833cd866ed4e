#pragma once

#include "belay/device/region.h"
#include "belay/numerics/element_type.h"

namespace belay {

// A copy of `count` bursts. A gap runs from the end of one burst to the start of the next.
struct Bursts {
  int64_t count, length, src_gap, dst_gap;
};

// What surrounds bursts that do not fill their blocks in local memory.
struct BurstPadding {
  uint8_t element_bytes;
  bool compact = false;  // Bursts follow each other, and only the last is padded.
  bool has_value = false;
  uint8_t left = 0, right = 0;  // In elements.
  uint64_t value = 0;
};

// Contiguous, and rounded down to whole blocks.
void copy_elements(const Call& call, const Region& dst, const Region& src, uint64_t bytes);
// Lengths and gaps are in blocks.
void copy_blocks(const Call& call, const Region& dst, const Region& src, const Bursts& bursts);
// Lengths, and gaps in global memory, are in bytes.
void copy_bytes(const Call& call, const Region& dst, const Region& src, const Bursts& bursts,
                const BurstPadding& padding);

void set_pad_value(const Call& call, uint64_t bits);

// Two loops that the 950 puts around every later copy in one direction. Strides are in bytes.
struct CopyLoops {
  struct Loop {
    uint64_t count = 1;
    int64_t src_stride = 0, dst_stride = 0;
  } inner, outer;
};
void set_copy_loops(const Call& call, Space destination, const CopyLoops& loops);

// One dimension of an N-dimensional copy, in elements.
struct CopyDimension {
  uint64_t size, src_stride, dst_stride;
  uint32_t left, right;
};
// Pads with `constant`, or with the nearest element if that is null.
void copy_dimensions(const Call& call, const Region& dst, const Region& src, unsigned element_bytes,
                     const CopyDimension* dimensions, unsigned rank, const uint64_t* constant);

// What a sliced copy takes from one dimension of a tensor.
struct SliceRange {
  uint32_t first, last, gap, burst, extent;
};
constexpr unsigned kMaxSliceRank = 8;
void copy_slices(const Call& call, const Region& dst, const Region& src, unsigned element_bytes,
                 const SliceRange* dst_slices, const SliceRange* src_slices, unsigned rank);

// Matrices kept as strips of 16 columns, to be stored row by row. Strides are in elements.
struct StripedMatrices {
  int64_t count, rows, columns;
  int64_t src_matrix_stride, src_strip_stride, dst_row_stride, dst_matrix_stride;
};
void copy_strips_to_rows(const Call& call, const Region& dst, const Region& src, unsigned element_bytes,
                         const StripedMatrices& matrices);

void fill_global(const Call& call, const Region& dst, unsigned element_bytes, uint64_t count, uint64_t bits);

enum class AtomicOperation : uint8_t { None, Add, Max, Min, Exchange, CompareExchange };

// Later copies to global memory combine with what is there.
void set_atomic_operation(const Call& call, AtomicOperation operation);
void set_atomic_type(const Call& call, ElementType type);

// A scalar store of `value`, or a load if that is null, that passes the data cache by. Returns the old bits.
uint64_t access_uncached(const Call& call, const Region& target, unsigned bytes, const void* value);

// Updates one element of global memory, and returns the bits that it held.
uint64_t update_atomically(const Call& call, AtomicOperation operation, ElementType type,
                           const Region& target, uint64_t operand, uint64_t expected = 0);

}  // namespace belay
