#pragma once

// The cube unit: loading L1 and L0, multiplying, and carrying the sums out. On a vector core, which runs the
// same source in a mixed kernel, these do nothing unless they say otherwise.

#include "belay/device/region.h"
#include "belay/instructions/copy.h"
#include "belay/numerics/matrix_layout.h"
#include "belay/numerics/rounding.h"

namespace belay {

// Loading L1.

// Row-major or column-major matrices, to be kept as strips 32 bytes wide. Either kind of core may ask.
struct MatricesToStrips {
  int64_t count, rows, columns;
  int64_t src_matrix_step, src_line_step;  // In elements.
  int64_t dst_strip_step, dst_row_step;    // In blocks.
  int64_t dst_matrix_step;                 // In elements.
  bool is_column_major;
  bool is_narrow;  // Rows take four elements in place of a block.
};
void copy_to_strips(const Call& call, const Region& dst, const Region& src, ElementType type,
                    const MatricesToStrips& matrices);

// The same from UB, where the matrix lies in `bursts` as for copy_bytes.
void copy_bursts_to_strips(const Call& call, const Region& dst, const Region& src, ElementType type,
                           const Bursts& bursts, MatricesToStrips matrix);

// From L1 to the UB of one of the block's vector cores. Lengths and gaps are in blocks.
void copy_to_vector_core(const Call& call, const Region& dst, const Region& src, const Bursts& bursts,
                         uint32_t sub_block);

// Units are blocks in L1, and fractals in L0A and L0B.
void fill_cube_input(const Call& call, const Region& dst, ElementType type, uint64_t value, int64_t repeats,
                     int64_t units, int64_t gap);

constexpr bool is_table(Space space) { return space == Space::BiasTable || space == Space::FixpipeBuffer; }
// From L1 to the bias table or the fixpipe buffer, in the units of the destination and the chip.
void load_table(const Call& call, const Region& dst, ElementType dst_type, const Region& src,
                ElementType src_type, const Bursts& bursts);
void load_table(const Call& call, const Region& dst, const Region& src, uint64_t bytes);

// Loading L0A and L0B. Steps count fractals.

// A line of fractals, each transposed if asked. The source may also be global memory, and the target L1.
struct FractalLine {
  int64_t first, count, src_step, dst_step;
  bool transposes;
};
void load_fractal_line(const Call& call, const Region& dst, const Region& src, ElementType type,
                       const FractalLine& line);

// A rectangle of fractals from a matrix kept in strips, transposed as a whole if asked.
struct FractalGrid {
  int64_t first_row, first_column, rows, columns, src_strip_step, dst_strip_step;
  bool transposes;
};
void load_fractal_grid(const Call& call, const Region& dst, const Region& src, ElementType type,
                       const FractalGrid& grid);

// Squares of elements, each made of as few fractals as the type allows, and each transposed.
struct FractalSquares {
  int64_t first, count, src_step, dst_step;
  int64_t src_inner_step, dst_inner_step;  // Between the fractals of one square.
};
constexpr int64_t fractals_in_square(ElementType type) {
  return bits_of(type) == 32 ? 2 : 16 / bits_of(type);
}
void load_transposed_squares(const Call& call, const Region& dst, const Region& src, ElementType type,
                             const FractalSquares& squares);

// The scales of a block-scaled product, which have memories of their own beside L0A and L0B. `offset` is an
// address there: a sixteenth of the factor's. Here a fractal is 16 by 2 scales, and a strip runs along k.
void load_scales(const Call& call, Space beside, uint64_t offset, const Region& src, const FractalGrid& grid);

// A right factor with 2-in-4 sparsity, and the places of what it kept.
void load_sparse(const Call& call, const Region& dst, const Region& src, const Region& indices, int64_t first,
                 int64_t count);

// Unfolding an image into a matrix (img2col).

// An image in L1: planes of one block of channels. A core has two such registers.
struct Image {
  uint16_t height, width;
  uint8_t pad_left, pad_right, pad_top, pad_bottom;
};
void set_image(const Call& call, bool is_second, const Image& image);
void set_image_padding(const Call& call, uint64_t value);
// Reads past this address in L1 wrap around to its start. 0 for no limit.
void set_image_boundary(const Call& call, uint32_t bytes);

struct UnfoldRepeats {
  uint16_t step = 0;  // In fractals.
  uint8_t count = 1;
  bool along_columns = false;
  uint16_t dst_strip_step = 0;    // In fractals. 0 packs the strips.
  bool steps_every_load = false;  // And not only those that ask for that step.
};
void set_unfold_repeats(const Call& call, const UnfoldRepeats& repeats);

// A rectangle of the matrix whose rows are a window's positions and whose columns are what it covers.
struct Unfolding {
  int32_t channels;
  int32_t first_row, rows, first_column, columns;
  int32_t stride_w, stride_h, window_w, window_h, dilation_w, dilation_h;
  bool transposes;
  bool uses_second_image;
  bool uses_strip_step;
};
void unfold_image(const Call& call, const Region& dst, const Region& src, ElementType type,
                  const Unfolding& how);

// Multiplying.

// With a unit flag a product and a drain wait for each other fractal by fractal, without an event.
enum class UnitFlag : uint8_t { Off = 0, Keep = 2, Flip = 3 };

struct TypedRegion {
  Region region;
  ElementType type;
};

struct Multiplication {
  enum class Start : uint8_t { Zero, Sums, Bias };
  enum class Kind : uint8_t { Plain, BlockScaled, Sparse };

  int32_t m, n, k;
  Start start;
  Kind kind;
  UnitFlag unit_flag;
  bool pads_k_to_16;
  bool reads_one_row_as_vector;
};
// Without `bias`, one that is asked for is at the start of the bias table.
void multiply_fractals(const Call& call, const Region& dst, const TypedRegion& a, const TypedRegion& b,
                       const Region* bias, const Multiplication& how);
void set_hf32(const Call& call, bool is_on);
void set_hf32_ties(const Call& call, bool to_even);

// Carrying sums out of L0C.

struct Quantization {
  enum class Scale : uint8_t { None, Shared, PerColumn };

  const char* name;
  // The types that it is for. If they are equal it is for any one type; I8 also stands for U8.
  ElementType from, to;
  Scale scale;
  Rounding rounding = Rounding::NearestEven;
};

// A batch of matrices. The source's step counts rows of 16 sums, and the destination's elements.
struct DrainBatch {
  int64_t count = 1, src_step = 0, dst_step = 0;
};

struct Drain {
  enum class Layout : uint8_t { Strips, SplitStrips, RowMajor, ColumnMajor };
  // Which of the block's vector cores a drain to UB goes to.
  enum class Target : uint8_t { First, Second, HalfTheRowsEach, HalfTheColumnsEach };

  int64_t m, n;
  int64_t src_strip_rows;
  int64_t dst_step;  // Elements between strips, rows or columns.
  Layout layout;
  Quantization quantization;
  uint64_t scale;
  bool relu;
  UnitFlag unit_flag;
  DrainBatch batch = {};
  int64_t src_row_step = 1;
  Target target = Target::First;
};
// Without `column_scales`, those that are asked for are the ones that DrainRegisters names.
void drain_sums(const Call& call, const TypedRegion& dst, const TypedRegion& src, const Region* column_scales,
                const Drain& how);

// Settings for the forms of a drain that do not carry their own.
struct DrainRegisters {
  DrainBatch batch;
  uint64_t scale = 0;
  uint32_t column_scales = 0;  // An address in the fixpipe buffer.
};
DrainRegisters& drain_registers(const Call& call);
void clear_unit_flags(const Call& call);

}  // namespace belay
