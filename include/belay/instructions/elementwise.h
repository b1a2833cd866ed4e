#pragma once

// The vector instructions in which each lane of the result depends on the same lane of the sources.

#include "belay/device/region.h"
#include "belay/instructions/coverage.h"
#include "belay/numerics/numbers.h"
#include "belay/numerics/operation.h"

namespace belay {

struct VectorArgument {
  enum class Kind : uint8_t {
    Absent,
    Tensor,
    Immediate,
    FirstElement,  // Of a tensor, for all lanes.
    Destination    // What the destination held before.
  };

  Kind kind = Kind::Absent;
  ElementType type = ElementType::Bool;
  Strides strides = {};
  uint64_t immediate = 0;
  Region region = {};
};

inline constexpr VectorArgument kNoArgument = {};
inline constexpr VectorArgument kOldDestination = {VectorArgument::Kind::Destination};

template <class T>
BELAY_API VectorArgument immediate(T value) {
  return {VectorArgument::Kind::Immediate, element_type_of<T>, {}, raw_bits(value)};
}

BELAY_API VectorArgument lanes_of(ElementType type, const Region& region, Strides strides = {}) {
  return {VectorArgument::Kind::Tensor, type, strides, 0, region};
}

// Computes in the destination's type or the sources', whichever is wider.
void elementwise(const Call& call, Op op, const Coverage& coverage, const VectorArgument& destination,
                 const VectorArgument& a, const VectorArgument& b = kNoArgument,
                 const VectorArgument& c = kNoArgument, Rounding narrowing = Rounding::NearestEven);

// The low and the high halves of the products.
void multiply_long(const Call& call, uint32_t count, const VectorArgument& low, const VectorArgument& high,
                   const VectorArgument& a, const VectorArgument& b);

void duplicate(const Call& call, const Coverage& coverage, const VectorArgument& destination,
               const VectorArgument& value);

// Lane i becomes `first` + i.
void count_from(const Call& call, const Coverage& coverage, const VectorArgument& destination,
                const VectorArgument& first);

// `mode` is the vendor's RoundMode. Within one type it rounds to whole numbers.
void cast(const Call& call, uint8_t mode, const Coverage& coverage, const VectorArgument& destination,
          const VectorArgument& source);

void set_dequant_scale(const Call& call, uint64_t bits);
// From int32 to half, by the scale in the register. With a second source it is relu((a + b) * scale).
void dequantize_to_half(const Call& call, const Coverage& coverage, const VectorArgument& destination,
                        const VectorArgument& a, const VectorArgument& b = kNoArgument);

// The settings for one lane of a dequantisation to 8 bits, as the hardware packs them.
inline uint64_t pack_dequant_settings(float scale, int16_t offset, bool is_signed) {
  return raw_bits(scale) | (offset & uint64_t{0x1FF}) << 37 | uint64_t{is_signed} << 46;
}
constexpr unsigned kDequantLanes = 16;
// Stores kDequantLanes settings in `table`, and its address in the register.
void set_dequant_table(const Call& call, const Region& table, const uint64_t* settings);
// From int16. Each block of the source fills one half of a block of the destination.
void dequantize_to_bytes(const Call& call, const Coverage& coverage, const VectorArgument& destination,
                         const VectorArgument& source, bool uses_table, bool fills_second_half);

// Writes a bit for each lane to `bits`, or to the compare register if that is null.
void compare(const Call& call, Comparison comparison, const Coverage& coverage, const Region* bits,
             const VectorArgument& a, const VectorArgument& b);

// In the order of the vendor's SELMODE.
enum class SelectMode : uint8_t { SameBitsEachRepeat, TensorAndScalar, TwoTensors };

// Takes `a` where the bit is set. What is null or absent comes from the compare register: in the first mode
// the bits, in the second the scalar, and in the third the address of the bits.
void select(const Call& call, SelectMode mode, const Coverage& coverage, const VectorArgument& destination,
            const Region* bits, const VectorArgument& a, const VectorArgument& b);

void load_compare_register(const Call& call, const Region& source);
void store_compare_register(const Call& call, const Region& destination);

}  // namespace belay
