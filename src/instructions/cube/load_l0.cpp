// Loading L0A and L0B with fractals.

#include <cstring>

#include "instructions/cube/operands.h"

namespace belay {
namespace {

constexpr int64_t kMaxFractals = 255, kScaleFractalBytes = 32;

// The pipe for a load that may also start in global memory.
std::optional<Pipe> pipe_of_load(const Call& call, const Region& dst, const Region& src) {
  if (src.space != Space::Global)
    return require_l1_to_l0(call, dst, src) ? std::optional(Pipe::MTE1) : std::nullopt;
  const bool reaches_l0 =
      call.core->chip().arch == Arch::Dav2201 && (dst.space == Space::L0A || dst.space == Space::L0B);
  return reaches_l0 || require_space(call, "dst", dst, Space::L1) ? std::optional(Pipe::MTE2) : std::nullopt;
}

// `count` matrices, a number of fractals apart.
struct Side {
  Region region;
  MatrixLayout layout;
  int64_t step = 0;
};

void issue_transposition(const Call& call, const Side& dst, const Side& src, ElementType type, int64_t rows,
                         int64_t columns, int64_t count = 1) {
  const auto bytes = [&](const Side& side) {
    return footprint_of(type, side.layout, rows, columns).repeated(count, side.step * kFractalBytes);
  };
  issue(call, Pipe::MTE1, 0,
        {cube_operand(call, "dst", Access::Write, dst.region, bytes(dst)),
         reads("src", src.region, bytes(src))},
        [=](Operands operands) {
          for (int64_t i = 0; i < count; ++i) {
            copy_matrix({operands[0].data() + i * dst.step * kFractalBytes, type, dst.layout},
                        {operands[1].data() + i * src.step * kFractalBytes, type, src.layout}, rows, columns);
          }
        });
}

// Fractals that lie `down` and `across` fractals from their neighbours.
MatrixLayout fractals(ElementType type, int64_t down, int64_t across) {
  const uint32_t width = fractal_columns(type), size = fractal_elements(type);
  return {Axis::blocked(kFractalRows, width, down * size), Axis::blocked(width, 1, across * size)};
}

}  // namespace

void load_fractal_line(const Call& call, const Region& dst, const Region& src, ElementType type,
                       const FractalLine& line) {
  if (!is_on_cube(call) || line.count == 0) return;
  const auto pipe = pipe_of_load(call, dst, src);
  if (!pipe) return;
  const Region first = src.offset_by(line.first * kFractalBytes);
  if (!line.transposes || src.space == Space::Global) {
    const auto bytes = [&](int64_t step) {
      return Footprint::dense(kFractalBytes).repeated(line.count, step * kFractalBytes);
    };
    return issue_copy(call, *pipe, cube_operand(call, "dst", Access::Write, dst, bytes(line.dst_step)),
                      reads("src", first, bytes(line.src_step)));
  }
  if (!require(call, bits_of(type) == 16,
               "ifTranspose is for 16-bit types, not {}. Use LoadDataWithTranspose", name_of(type)))
    return;
  issue_transposition(call, {dst, fractals(type, 0, line.dst_step).transposed()},
                      {first, fractals(type, line.src_step, 0)}, type, line.count * kFractalRows,
                      kFractalRows);
}

void load_fractal_grid(const Call& call, const Region& dst, const Region& src, ElementType type,
                       const FractalGrid& grid) {
  if (!is_on_cube(call) || grid.rows == 0 || grid.columns == 0) return;
  const auto pipe = pipe_of_load(call, dst, src);
  if (!pipe) return;
  if (src.space == Space::L1 && !(require_range(call, "mStep", grid.rows, 0, kMaxFractals) &&
                                  require_range(call, "kStep", grid.columns, 0, kMaxFractals)))
    return;
  const Region first =
      src.offset_by((grid.first_column * std::abs(grid.src_strip_step) + grid.first_row) * kFractalBytes);
  if (!grid.transposes || src.space == Space::Global) {
    const auto bytes = [&](int64_t step) {
      return Footprint::dense(grid.rows * kFractalBytes).repeated(grid.columns, step * kFractalBytes);
    };
    return issue_copy(call, *pipe, cube_operand(call, "dst", Access::Write, dst, bytes(grid.dst_strip_step)),
                      reads("src", first, bytes(grid.src_strip_step)));
  }
  const bool is_wide = bits_of(type) == 32;
  if (!require(call, (is_wide ? grid.columns : grid.rows) % fractals_in_square(type) == 0,
               "{} is {}, and must be a multiple of {} to transpose {}", is_wide ? "kStep" : "mStep",
               is_wide ? grid.columns : grid.rows, fractals_in_square(type), name_of(type)))
    return;
  issue_transposition(call, {dst, fractals(type, 1, grid.dst_strip_step).transposed()},
                      {first, fractals(type, 1, grid.src_strip_step)}, type, grid.rows * kFractalRows,
                      grid.columns * fractal_columns(type));
}

void load_transposed_squares(const Call& call, const Region& dst, const Region& src, ElementType type,
                             const FractalSquares& squares) {
  if (!is_on_cube(call) || squares.count == 0 || !require_l1_to_l0(call, dst, src)) return;
  if (bits_of(type) == 16)
    return load_fractal_line(call, dst, src, type,
                             {squares.first, squares.count, squares.src_step, squares.dst_step, true});
  if (bits_of(type) == 4 && !require_space(call, "dst", dst, Space::L0B)) return;
  const int64_t side = std::max(kFractalRows, fractal_columns(type));
  const auto square = [&](int64_t step) { return fractals(type, step, step); };
  issue_transposition(
      call, {dst, square(squares.dst_inner_step).transposed(), squares.dst_step},
      {src.offset_by(squares.first * kFractalBytes), square(squares.src_inner_step), squares.src_step}, type,
      side, side, squares.count);
}

void load_scales(const Call& call, Space beside, uint64_t offset, const Region& src,
                 const FractalGrid& grid) {
  if (!is_on_cube(call) || grid.rows == 0 || grid.columns == 0 ||
      !require_space(call, "srcMx", src, Space::L1))
    return;
  SideMemories& memories = call.core->state<SideMemories>();
  offset %= sizeof memories.a_scales;
  const int64_t run = grid.columns * kScaleFractalBytes, dst_step = grid.dst_strip_step * kScaleFractalBytes;
  const uint64_t end = offset + (grid.rows - 1) * dst_step + run;
  if (end > sizeof memories.a_scales) {
    return report(call, Rule::OutOfBounds, Severity::Error,
                  "writes scales up to byte {} of {}_MX, which has {}", end, name_of(beside),
                  sizeof memories.a_scales);
  }
  std::byte* scales = (beside == Space::L0A ? memories.a_scales : memories.b_scales) + offset;
  const int64_t src_step = grid.src_strip_step * kScaleFractalBytes;
  const Region first = src.offset_by(grid.first_row * src_step + grid.first_column * kScaleFractalBytes);
  issue(call, Pipe::MTE1, 0, {reads("srcMx", first, Footprint::dense(run).repeated(grid.rows, src_step))},
        [=](Operands operands) {
          for (int64_t row = 0; row < grid.rows; ++row)
            std::memcpy(scales + row * dst_step, operands[0].data() + row * src_step, run);
        });
}

void load_sparse(const Call& call, const Region& dst, const Region& src, const Region& indices, int64_t first,
                 int64_t count) {
  if (!is_on_cube(call) || count == 0 || !require_space(call, "dst", dst, Space::L0B) ||
      !require_space(call, "src", src, Space::L1) || !require_space(call, "idx", indices, Space::L1))
    return;
  constexpr int64_t kShare = SideMemories::kBytesPerIndexByte;
  const uint64_t bytes = count * kFractalBytes, offset = dst.data - call.core->memory(Space::L0B).begin;
  std::byte* kept_indices = call.core->state<SideMemories>().sparse_indices;
  issue(call, Pipe::MTE1, 0,
        {cube_operand(call, "dst", Access::Write, dst, Footprint::dense(bytes)),
         reads("src", src.offset_by(first * kFractalBytes), Footprint::dense(bytes)),
         reads("idx", indices.offset_by(first * kFractalBytes / kShare), Footprint::dense(bytes / kShare))},
        [=](Operands operands) {
          if (offset + bytes > SideMemories::kFactorBytes) return;
          std::memcpy(operands[0].data(), operands[1].data(), bytes);
          std::memcpy(kept_indices + offset / kShare, operands[2].data(), bytes / kShare);
        });
}

}  // namespace belay
