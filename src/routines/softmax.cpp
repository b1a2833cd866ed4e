#include "belay/routines/softmax.h"

#include <cmath>
#include <numbers>

#include "belay/numerics/float_formats.h"
#include "numerics/scratch.h"
#include "routines/row_loops.h"
#include "routines/staged.h"

namespace belay {
namespace {

thread_local Scratch discarded;

bool require_shape(const Call& call, const Rows& src, uint32_t valid_columns) {
  return require(call, src.rows != 0,
                 "was given no shape: pass a SoftMaxShapeInfo, or call SetShapeInfo on src") &&
         require(call, src.columns == block_aligned(src.columns, src.type),
                 "srcK is {}, and a row must be whole 32-byte blocks", src.columns) &&
         require_range(call, "oriSrcK", valid_columns, 1, src.columns);
}

// Moves each eighth of a row towards the row's mean, which it returns. The eighths' own means are taken as
// the card takes them: from the first 512 elements in runs of 64, and from the rest in runs of 8.
float shift_by_means(uint32_t columns, float* result, const float* x, float gain) {
  constexpr uint32_t kParts = 8, kHead = 512;
  const RowLoops& loops = row_loops();
  const uint32_t length = columns / kParts;
  float means[kParts];
  for (uint32_t part = 0; part < kParts; ++part) {
    float sum = loops.sum(kHead / kParts, x + part * kHead / kParts);
    for (uint32_t i = kHead + part * kParts; i < columns; i += kParts * kParts)
      sum += loops.sum(kParts, x + i);
    means[part] = sum / length;
  }
  const float mean = loops.sum(kParts, means) / kParts;
  for (uint32_t part = 0; part < kParts; ++part)
    loops.affine(length, result + part * length, x + part * length, (mean - means[part]) * gain, 1, nullptr,
                 nullptr);
  return mean;
}

// Returns the sum of the valid columns.
float exponentiate(const Softmax& shape, float* result, const float* x, float shift) {
  const RowLoops& loops = row_loops();
  const uint32_t valid = shape.valid_columns;
  if (valid < shape.src.columns)
    loops.exponentiate(shape.src.columns - valid, result + valid, x + valid, shift);
  return loops.exponentiate(valid, result, x, shift);
}

}  // namespace

void softmax(const Call& call, const Softmax& s) {
  if (!is_vector_core(call) || !require_shape(call, s.src, s.valid_columns)) return;
  if (s.after.mean && !require(call, s.src.columns >= 512 && s.src.columns % 64 == 0,
                               "srcK is {}, and must be a multiple of 64 from 512 on", s.src.columns))
    return;
  issue_routine(
      call, ElementType::F32,
      {temporary(s.scratch), output("dst", s.dst), input("src", s.src), output("sum", s.after.sum),
       output("max", s.after.max), output("mean", s.after.mean), input("inSum", s.before.sum),
       input("inMax", s.before.max), input("inMean", s.before.mean), output("expMax", s.rescale),
       output("outReduceMax", s.block_max)},
      [s](View, View dst, View src, View sums, View maxima, View means, View old_sums, View old_maxima,
          View old_means, View rescales, View block_maxima) {
        const RowLoops& loops = row_loops();
        const uint32_t columns = s.src.columns;
        const float gain = s.alpha / (1 - s.alpha);
        for (uint32_t i = 0; i < s.src.rows; ++i) {
          float* y = dst.row(i);
          const float* x = src.row(i);
          if (s.result == Softmax::Result::Given) {
            loops.exponentiate(columns, y, x, old_maxima[i]);
            loops.affine(columns, y, y, 0, 1 / old_sums[i], nullptr, nullptr);
            continue;
          }
          float shift = 0, old_shift = 0;
          if (means) {
            const float mean = shift_by_means(columns, y, x, gain);
            x = y;
            means[i] = old_means ? (mean + old_means[i] * (s.blocks_so_far - 1)) / s.blocks_so_far : mean;
            shift = (mean - means[i]) * gain;
            if (old_means) old_shift = (old_means[i] - means[i]) * gain;
          }
          const float block_max = loops.max(s.valid_columns, x) + shift;
          const float max = old_maxima ? std::max(block_max, old_maxima[i] + old_shift) : block_max;
          const float rescale = old_maxima ? std::exp(old_maxima[i] - max + old_shift) : 0;
          const float kept = old_sums ? rescale * old_sums[i] : 0;
          const float sum =
              kept + exponentiate(s, s.result == Softmax::Result::Log10 ? discarded.get<float>(columns) : y,
                                  x, max - shift);

          if (s.result == Softmax::Result::Normalised)
            loops.affine(columns, y, y, 0, 1 / sum, nullptr, nullptr);
          if (s.result == Softmax::Result::Log10)
            loops.affine(columns, y, x, max + std::log(sum), std::numbers::log10e_v<float>, nullptr, nullptr);
          if (sums) sums[i] = sum;
          if (maxima) maxima[i] = max;
          if (block_maxima) block_maxima[i] = block_max;
          if (rescales) rescales[i] = s.result == Softmax::Result::Normalised ? kept / sum : rescale;
        }
      });
}

void softmax_gradient(const Call& call, const Rows& dst, const Rows& grad, const Rows& src,
                      uint32_t valid_columns, const Region& scratch) {
  if (!is_vector_core(call) || !require_shape(call, src, valid_columns)) return;
  issue_routine(call, ElementType::F32,
                {temporary(scratch), output("dst", dst), input("grad", grad), input("src", src)},
                [=](View, View result, View dy, View y) {
                  const RowLoops& loops = row_loops();
                  for (uint32_t i = 0; i < src.rows; ++i) {
                    const float sum = loops.dot(valid_columns, dy.row(i), 0, y.row(i));
                    if (dst.columns == 1) {
                      result[i] = sum;
                    } else {
                      loops.affine(src.columns, result.row(i), dy.row(i), sum, 1, y.row(i), nullptr);
                    }
                  }
                });
}

bool replace_rows(const Call& call, const Rows& rows, const Rows& maxima, uint32_t from, float to) {
  bool found = false;
  const float wanted = decode_float(maxima.type, from);
  // The scalar unit waits for the answer, so this runs now.
  call.core->finish(Pipe::V);
  issue_routine(call, ElementType::F32, {{"softMaxRes", Access::Update, rows}, input("maxTensor", maxima)},
                [&](View result, View max) {
                  for (uint32_t i = 0; i < rows.rows; ++i) {
                    if (max[i] != wanted) continue;
                    std::fill_n(result.row(i), rows.columns, to);
                    found = true;
                  }
                });
  return found;
}

}  // namespace belay
