#pragma once

// Matrices as operands of instructions.

#include "belay/instructions/cube.h"
#include "device/issue.h"
#include "instructions/copy/atomic.h"
#include "numerics/matrix/requantize.h"

namespace belay {

// While it lives a vector core carries out the cube's instructions too, in memories of its own. For the
// callbacks of a Matmul, which the card runs on the cube core.
class ActingAsCube {
 public:
  explicit ActingAsCube(Core& core) : state_(core.state<State>()) { state_.is_on = true; }
  ~ActingAsCube() { state_.is_on = false; }
  ActingAsCube(const ActingAsCube&) = delete;
  ActingAsCube& operator=(const ActingAsCube&) = delete;

  static bool is_on(Core& core) { return core.state<State>().is_on; }

 private:
  struct State {
    bool is_on = false;
  };
  State& state_;
};

inline bool is_on_cube(const Call& call) {
  return call.core->id().kind == CoreKind::Cube || ActingAsCube::is_on(*call.core);
}

constexpr unsigned alignment_in(Space space) {
  switch (space) {
    case Space::L0A:
    case Space::L0B:
      return kFractalBytes;
    case Space::L0C:
    case Space::BiasTable:
      return kSumRowBytes;
    case Space::FixpipeBuffer:
      return 128;
    default:
      return kBlockBytes;
  }
}

// The cube moves whole fractals, and programs that place tensors by hand often size them without the padding.
// On the card that works unless something else lies there, so it gets a warning, and the access is made.
Operand cube_operand(const Call& call, const char* role, Access access, Region region,
                     const Footprint& footprint);

// Public kernels that run on the card keep their sums in a tensor that was never given memory. Guess: it then
// stands for the start of L0C. That gets a warning. Any other region is returned as it is.
Region region_of_sums(const Call& call, const char* role, const Region& region);

// The bytes of a matrix. A block that it reaches into counts whole, unless it is the only one.
Footprint footprint_of(ElementType type, const MatrixLayout& layout, int64_t rows, int64_t columns);

// Reports a bad parameter unless `dst` is in L0A or L0B and `src` in L1.
bool require_l1_to_l0(const Call& call, const Region& dst, const Region& src);

// The same place in the UB of one of the block's vector cores. Reports a bad parameter if there is none.
std::optional<Region> in_vector_core(const Call& call, const Region& region, uint32_t sub_block);

// requantize(), meeting what `to` holds as the mode says.
void store_sums(const AtomicMode& mode, const Matrix& to, const Sums& sums, int64_t m, int64_t n,
                const Requantization& how);

// Scaled results saturate, as the vendor's reference results do. Plain casts overflow to infinity.
constexpr Overflow overflow_of_drain(bool is_scaled) {
  return is_scaled ? Overflow::Saturate : Overflow::Natural;
}

// How the core, as it is set now, rounds factors of this type.
Hf32 hf32_of(Core& core, ElementType factor);

// What the cube keeps beside L0A and L0B, out of a kernel's sight.
struct SideMemories {
  static constexpr uint32_t kFactorBytes = 64 << 10, kBytesPerScale = 16, kBytesPerIndexByte = 4;

  std::byte a_scales[kFactorBytes / kBytesPerScale];
  std::byte b_scales[kFactorBytes / kBytesPerScale];
  std::byte sparse_indices[kFactorBytes / kBytesPerIndexByte];
};

// Scales lie in fractals of 16 rows and 2 columns.
constexpr MatrixLayout scale_layout(int64_t scales_in_row) {
  return MatrixLayout::bands(2, kFractalRows * ((scales_in_row + 1) / 2 * 2));
}

}  // namespace belay
