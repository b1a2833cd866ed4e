#include "belay/routines/arrange.h"

#include <cstring>

#include "belay/support/arithmetic.h"
#include "instructions/copy/rearranged.h"
#include "instructions/limits.h"
#include "numerics/scratch.h"
#include "routines/demands.h"

namespace belay {
namespace {

constexpr int64_t kFractal = 16;

thread_local Scratch unpacked, moved;

// Matrices of heads in plain rows, padded to whole fractals.
struct HeadRows {
  int64_t matrices, rows, columns;
  int64_t batch_stride, head_stride, position_stride;

  HeadRows(const Heads& heads, Heads::Layout layout, bool in_strips) {
    const auto padded_rows = [&](int64_t count) { return in_strips ? round_up(count, kFractal) : count; };
    const bool is_per_head = layout == Heads::Layout::PerHead, is_joined = layout == Heads::Layout::Joined;
    const int64_t per_batch = is_joined ? 1 : is_per_head ? heads.count : heads.sequence;
    matrices = heads.batch * per_batch;
    rows = padded_rows(is_joined || is_per_head ? heads.sequence : heads.count);
    columns = round_up(int64_t{heads.size} * (is_joined ? heads.count : 1), kFractal);
    batch_stride = per_batch * rows * columns;
    head_stride = is_joined ? heads.size : is_per_head ? rows * columns : columns;
    position_stride = is_joined || is_per_head ? columns : rows * columns;
  }

  int64_t elements() const { return matrices * rows * columns; }

  Rearrangement restriping(int64_t size, bool to_strips) const {
    return from_strips(size, rows, columns, to_strips)
        .along(matrices, rows * columns * size, rows * columns * size);
  }
};

}  // namespace

void broadcast(const Call& call, unsigned element_bytes, const Region& dst, const uint32_t* dst_shape,
               const Region& src, const uint32_t* src_shape, unsigned rank) {
  if (!is_vector_core(call) || !require_range(call, "rank", rank, 1, kMaxBroadcastRank)) return;
  Rearrangement layout(element_bytes);
  int64_t to = element_bytes, from = element_bytes;
  for (unsigned axis = rank; axis-- > 0;) {
    if (!require(call, src_shape[axis] == 1 || src_shape[axis] == dst_shape[axis],
                 "cannot stretch axis {} from {} to {}", axis, src_shape[axis], dst_shape[axis]))
      return;
    layout.along(dst_shape[axis], to, src_shape[axis] == 1 ? 0 : from);
    to *= dst_shape[axis];
    from *= src_shape[axis];
  }
  const bool is_a2 = call.core->chip().arch == Arch::Dav2201;
  if (is_a2 && rank == 2 && src_shape[0] < dst_shape[0] && src_shape[1] > 1)
    expect_multiple(call, "srcShape[1]", src_shape[1], kBlockBytes / element_bytes);
  issue_rearrangement(call, Pipe::V, dst, src, layout, is_a2 ? kBlockBytes : element_bytes);
}

void permute_axes(const Call& call, unsigned element_bytes, const Region& dst, const Region& src,
                  const uint32_t (&shape)[3], const uint8_t (&order)[3]) {
  if (!is_vector_core(call)) return;
  const int64_t size = element_bytes, from[] = {size * shape[1] * shape[2], size * shape[2], size};
  issue_rearrangement(call, Pipe::V, dst, src,
                      Rearrangement(size)
                          .along(shape[order[2]], size, from[order[2]])
                          .along(shape[order[1]], size * shape[order[2]], from[order[1]])
                          .along(shape[order[0]], size * shape[order[2]] * shape[order[1]], from[order[0]]));
}

void pad_rows(const Call& call, const Rows& dst, const Rows& src, uint32_t left, uint64_t bits) {
  if (!is_vector_core(call) ||
      !require(call, left + src.columns <= dst.columns, "cannot fit {} elements after {} into rows of {}",
               src.columns, left, dst.columns))
    return;
  const int64_t size = bytes_of(src.type), row_bytes = src.columns * size, pitch = dst.pitch * size;
  const Footprint written = Footprint::dense(dst.columns * size).repeated(dst.rows, pitch);
  const Footprint read = Footprint::dense(row_bytes).repeated(src.rows, src.pitch * size);
  if (read.length == 0) return;
  issue(call, Pipe::V, 0, {writes("dst", dst.region, written), reads("src", src.region, read)},
        [=](Operands operands) {
          std::byte *to = operands[0].data(), *from = operands[1].data();
          int64_t from_pitch = src.pitch * size;
          if (operands[0].extent().overlaps(operands[1].extent())) {
            pack(operands[1], from = moved.get(read.length));
            from_pitch = row_bytes;
          }
          Rearrangement(row_bytes).along(src.rows, pitch, from_pitch).run(to + left * size, from);
          const auto fill_columns = [&](int64_t first, int64_t end) {
            Rearrangement(size)
                .along(end - first, size, 0)
                .along(dst.rows, pitch, 0)
                .run(to + first * size, reinterpret_cast<const std::byte*>(&bits));
          };
          fill_columns(0, left);
          fill_columns(left + src.columns, dst.columns);
        });
}

void rearrange_heads(const Call& call, unsigned element_bytes, const Heads& heads, const Region& dst,
                     Heads::Layout to_layout, bool to_strips, const Region& src, Heads::Layout from_layout) {
  const HeadRows to(heads, to_layout, to_strips), from(heads, from_layout, true);
  const int64_t size = element_bytes;
  if (!is_vector_core(call) || to.elements() == 0) return;
  issue(call, Pipe::V, 0,
        {writes("dst", dst, Footprint::dense(to.elements() * size)),
         reads("src", src, Footprint::dense(from.elements() * size))},
        [=](Operands operands) {
          std::byte* before = unpacked.get(from.elements() * size);
          std::byte* after = to_strips ? moved.get(to.elements() * size) : operands[0].data();
          from.restriping(size, false).run(before, operands[1].data());
          std::memset(after, 0, to.elements() * size);
          Rearrangement(heads.size * size)
              .along(heads.sequence, to.position_stride * size, from.position_stride * size)
              .along(heads.count, to.head_stride * size, from.head_stride * size)
              .along(heads.batch, to.batch_stride * size, from.batch_stride * size)
              .run(after, before);
          if (to_strips) to.restriping(size, true).run(operands[0].data(), after);
        });
}

void convert_volume(const Call& call, const Volume& volume, bool is_filter, bool to_plain, const Region& dst,
                    const Region& src) {
  constexpr int64_t kSize = 2;
  const int64_t plane = round_up(int64_t{volume.plane}, kBlockBytes / kSize), channel = volume.depth * plane;
  const int64_t groups = ceil_div(volume.channels, kFractal);
  // In the fractal form: from one point of a plane to the next, and from one item of the batch to the next.
  const int64_t point = kFractal * (is_filter ? round_up(volume.batch, kFractal) : 1);
  const int64_t layer = groups * volume.plane * point, item = is_filter ? kFractal : volume.depth * layer;
  const Footprint plain = Footprint::dense(volume.batch * volume.channels * channel * kSize);
  const Footprint fractal = Footprint::dense((is_filter ? 1 : volume.batch) * volume.depth * layer * kSize);
  if (!is_vector_core(call) || plain.length == 0) return;

  issue(call, Pipe::V, 0,
        {writes("dst", dst, to_plain ? plain : fractal), reads("src", src, to_plain ? fractal : plain)},
        [=](Operands operands) {
          std::memset(operands[0].data(), 0, operands[0].footprint.length);
          for (int64_t group = 0; group < groups; ++group) {
            const Rearrangement layout =
                Rearrangement(kSize)
                    .along(std::min(kFractal, volume.channels - group * kFractal), kSize, channel * kSize,
                           to_plain)
                    .along(volume.plane, point * kSize, kSize, to_plain)
                    .along(volume.depth, layer * kSize, plane * kSize, to_plain)
                    .along(volume.batch, item * kSize, volume.channels * channel * kSize, to_plain);
            const int64_t in_plain = group * kFractal * channel * kSize,
                          in_fractal = group * volume.plane * point * kSize;
            layout.run(operands[0].data() + (to_plain ? in_plain : in_fractal),
                       operands[1].data() + (to_plain ? in_fractal : in_plain));
          }
        });
}

}  // namespace belay
