#pragma once

#include "belay/device/footprint.h"
#include "belay/device/region.h"

namespace belay {

enum class Access : uint8_t {
  Read,
  Write,
  Update,  // Reads, then writes.
  Atomic,  // An update that other cores' atomics cannot disturb.
  Scratch  // Temporary space: written, and left holding nothing that the user may rely on.
};

struct Operand {
  const char* role;  // The parameter's name in the vendor's manual.
  Access access;
  uint16_t alignment;  // Of the start address, in bytes.
  Region region;
  Footprint footprint;

  bool is_read() const { return access != Access::Write && access != Access::Scratch; }
  bool is_written() const { return access != Access::Read; }

  template <class T = std::byte>
  T* data() const {
    return reinterpret_cast<T*>(region.data);
  }

  Extent extent() const {
    const Footprint::Hull hull = footprint.hull();
    return {region.data + hull.begin, region.data + hull.end};
  }
};

// Local operands start on a block unless the instruction says otherwise; global ones start anywhere.
inline Operand operand(const char* role, Access access, const Region& region, const Footprint& footprint,
                       unsigned local_alignment = kBlockBytes) {
  return {role, access, static_cast<uint16_t>(region.space == Space::Global ? 1 : local_alignment), region,
          footprint};
}
inline Operand reads(const char* role, const Region& region, const Footprint& footprint,
                     unsigned local_alignment = kBlockBytes) {
  return operand(role, Access::Read, region, footprint, local_alignment);
}
inline Operand writes(const char* role, const Region& region, const Footprint& footprint,
                      unsigned local_alignment = kBlockBytes) {
  return operand(role, Access::Write, region, footprint, local_alignment);
}

// An operation and the bytes that it touches: all that execution, the checks and the trace know of it.
struct Instruction {
  Call call;
  Pipe pipe;
  // How data flows. Cut into this many equal parts, each written stream depends on the read streams part by
  // part: the element count for arithmetic, the byte count for a copy, the row count for a row-wise
  // reduction. 0 if the flow is any other.
  uint64_t lanes;
  Operand* operands;
  unsigned operand_count;
  uint64_t multiply_adds = 0;  // Work that the bytes do not show, for the trace's cost model.

  Operand* begin() const { return operands; }
  Operand* end() const { return operands + operand_count; }
};

// Announces accesses that the caller is about to make itself, in place. Returns false if it must not make
// them. Library code uses issue() instead, which can also wait for its pipe.
bool announce(const Instruction& instruction);

// Where GetValue or SetValue is to read or write `bytes` at the start of the region. An access that must not
// be made gets a harmless place. Access::Update stands for a reference, whose use cannot be seen.
BELAY_DISTINCT_CALL void* scalar_address(const char* api, const Region& region, uint32_t bytes,
                                         Access access);

}  // namespace belay
