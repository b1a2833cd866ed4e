#include "belay/routines/normalization.h"

#include <cmath>

#include "belay/numerics/loops.h"
#include "numerics/scratch.h"
#include "routines/demands.h"
#include "routines/row_loops.h"
#include "routines/staged.h"

namespace belay {
namespace {

constexpr ElementType kFloat = ElementType::F32;

thread_local Scratch first_row, second_row;

float rstd_of(float variance, float epsilon) { return 1 / std::sqrt(variance + epsilon); }

bool require_shape(const Call& call, const Normalization& n) {
  return require(call, n.x.rows != 0 && n.x.columns != 0,
                 "was given an empty shape: its tiling may not have been filled in") &&
         require_range(call, "the number of valid elements in a row", n.valid_columns, 1, n.x.columns);
}

RowsOperand statistic(const char* role, const Normalization& n, const Rows& rows) {
  return {role, n.statistics == Normalization::Statistics::Given ? Access::Read : Access::Write, rows};
}

// Padding is cleared, where the card leaves something in it.
void write_row(const Normalization& n, float* y, const float* x, float mean, float scale, const float* gamma,
               const float* beta) {
  row_loops().affine(n.valid_columns, y, x, mean, scale, gamma, beta);
  std::fill(y + n.valid_columns, y + n.y.columns, 0.0f);
}

// Calls body(y, x, gamma, beta, mean, variance, rstd, residual).
template <class Body>
void issue_normalization(const Call& call, const Normalization& n, const Body& body) {
  if (!is_vector_core(call) || !require_shape(call, n)) return;
  expect_whole_blocks(call, "the length of a row with its padding", n.x.columns, n.x.type);
  issue_routine(call, kFloat,
                {temporary(n.scratch), output("output", n.y), input("inputX", n.x), input("gamma", n.gamma),
                 input("beta", n.beta), statistic("mean", n, n.mean), statistic("variance", n, n.variance),
                 output("rstd", n.rstd), input("gx", n.residual)},
                [body](View, auto... views) { body(views...); });
}

}  // namespace

void normalize_rows(const Call& call, const Normalization& n) {
  issue_normalization(
      call, n,
      [n](View y, View xs, View gamma, View beta, View means, View variances, View rstds, View residual) {
        using enum Normalization::Statistics;
        const RowLoops& loops = row_loops();
        const uint32_t valid = n.valid_columns;
        for (uint32_t i = 0; i < n.x.rows; ++i) {
          const float* x = xs.row(i);
          if (residual) {
            loops.affine(valid, y.row(i), x, 0, n.alpha, nullptr, residual.row(i));
            x = y.row(i);
          }
          const float mean = n.statistics == Given       ? means[i]
                             : n.statistics == AboutZero ? 0
                                                         : loops.sum(valid, x) / valid;
          const float variance = n.statistics == Given ? variances[i] : loops.spread(valid, x, mean) / valid;
          const float rstd = rstd_of(variance, n.epsilon);
          write_row(n, y.row(i), x, mean, rstd, gamma.row(), beta.row());
          if (means) means[i] = mean;
          if (variances) variances[i] = variance;
          if (rstds) rstds[i] = rstd;
        }
      });
}

void normalize_columns(const Call& call, const Normalization& n) {
  issue_normalization(
      call, n, [n](View y, View x, View gamma, View beta, View means, View variances, View, View) {
        const RowLoops& loops = row_loops();
        const Loop add = arithmetic_loop(Op::Add, kFloat), subtract = arithmetic_loop(Op::Sub, kFloat);
        const uint32_t rows = n.x.rows, columns = n.x.columns;
        float *mean = means.row(), *variance = variances.row(), *rstd = first_row.get<float>(columns);
        std::fill_n(mean, columns, 0.0f);
        std::fill_n(variance, columns, 0.0f);
        for (uint32_t i = 0; i < rows; ++i)
          loops.affine(columns, mean, x.row(i), 0, 1.0f / rows, nullptr, mean);
        for (uint32_t i = 0; i < rows; ++i) {
          subtract(columns, y.row(i), x.row(i), mean);
          loops.affine(columns, variance, y.row(i), 0, 1.0f / rows, y.row(i), variance);
        }
        add(columns, rstd, variance, scalar(&n.epsilon));
        arithmetic_loop(Op::Rsqrt, kFloat)(columns, rstd, rstd);
        for (uint32_t i = 0; i < rows; ++i) {
          loops.affine(columns, y.row(i), y.row(i), 0, gamma[i], rstd, nullptr);
          add(columns, y.row(i), y.row(i), scalar(&beta[i]));
        }
      });
}

void normalize_groups(const Call& call, const Normalization& n) {
  if (!require(call, n.mean.rows != 0 && n.x.rows % n.mean.rows == 0, "cannot split {} rows into {} groups",
               n.x.rows, n.mean.rows))
    return;
  issue_normalization(call, n,
                      [n, group_rows = n.x.rows / n.mean.rows](View y, View x, View gamma, View beta,
                                                               View means, View variances, View, View) {
                        const RowLoops& loops = row_loops();
                        const Loop add = arithmetic_loop(Op::Add, kFloat);
                        const uint32_t valid = n.valid_columns;
                        for (uint32_t group = 0; group < n.mean.rows; ++group) {
                          const uint32_t first = group * group_rows, end = first + group_rows;
                          float sum = 0, spread = 0;
                          for (uint32_t i = first; i < end; ++i) sum += loops.sum(valid, x.row(i));
                          means[group] = sum / (valid * group_rows);
                          for (uint32_t i = first; i < end; ++i)
                            spread += loops.spread(valid, x.row(i), means[group]);
                          variances[group] = spread / (valid * group_rows);
                          for (uint32_t i = first; i < end; ++i) {
                            const uint32_t channel = i % n.gamma.columns;
                            write_row(n, y.row(i), x.row(i), means[group],
                                      rstd_of(variances[group], n.epsilon) * gamma[channel], nullptr,
                                      nullptr);
                            add(valid, y.row(i), y.row(i), scalar(&beta[channel]));
                          }
                        }
                      });
}

void normalization_gradient(const Call& call, const Normalization& n, const Rows& dx, const Rows& dy) {
  if (!is_vector_core(call) || !require_shape(call, n)) return;
  issue_routine(
      call, kFloat,
      {temporary(n.scratch), output("outputPdX", dx), output("resForGamma", n.y), input("inputDy", dy),
       input("inputX", n.x), input("inputVariance", n.variance), input("inputMean", n.mean),
       input("inputGamma", n.gamma)},
      [n](View, View to_x, View normalised, View from_y, View x, View variance, View mean, View gamma) {
        const RowLoops& loops = row_loops();
        const uint32_t valid = n.valid_columns;
        float *scaled = first_row.get<float>(valid), *unit = second_row.get<float>(valid);
        for (uint32_t i = 0; i < n.x.rows; ++i) {
          const float rstd = rstd_of(variance[i], n.epsilon);
          loops.affine(valid, scaled, from_y.row(i), 0, rstd, gamma.row(), nullptr);
          loops.affine(valid, unit, x.row(i), mean[i], rstd, nullptr, nullptr);
          const float slope = loops.dot(valid, scaled, 0, unit) / valid;
          const float offset = (loops.sum(valid, scaled) - slope * loops.sum(valid, unit)) / valid;
          loops.affine(valid, scaled, unit, 0, -slope, nullptr, scaled);
          write_row(n, to_x.row(i), scaled, offset, 1, nullptr, nullptr);
          write_row(n, normalised.row(i), unit, 0, 1, nullptr, nullptr);
        }
      });
}

void affine_gradients(const Call& call, const Rows& dgamma, const Rows& dbeta, const Rows& normalised,
                      const Rows& dy, const Region& scratch) {
  issue_routine(
      call, kFloat,
      {temporary(scratch), output("outputPdGamma", dgamma), output("outputPdBeta", dbeta),
       input("resForGamma", normalised), input("inputDy", dy)},
      [rows = dy.rows, columns = dy.columns](View, View to_gamma, View to_beta, View unit, View from_y) {
        const RowLoops& loops = row_loops();
        float *gamma = first_row.get<float>(columns), *beta = second_row.get<float>(columns);
        for (uint32_t i = 0; i < rows; ++i) {
          loops.affine(columns, gamma, from_y.row(i), 0, 1, unit.row(i), i ? gamma : nullptr);
          loops.affine(columns, beta, from_y.row(i), 0, 1, nullptr, i ? beta : nullptr);
        }
        std::copy_n(gamma, columns, to_gamma.row());
        std::copy_n(beta, columns, to_beta.row());
      });
}

void update_moments(const Call& call, const Moments& after, const Moments& before, const Rows& x,
                    float weight, const Region& scratch) {
  issue_routine(call, kFloat,
                {temporary(scratch), output("outputMean", after.mean), output("outputVariance", after.spread),
                 input("inputMean", before.mean), input("inputVariance", before.spread), input("inputX", x)},
                [count = x.columns, all = after.mean.columns, weight](
                    View, View mean, View spread, View old_mean, View old_spread, View sample) {
                  const Loop subtract = arithmetic_loop(Op::Sub, kFloat);
                  float *from_old = first_row.get<float>(count), *from_new = second_row.get<float>(count);
                  subtract(count, from_old, sample.row(), old_mean.row());
                  row_loops().affine(count, mean.row(), from_old, 0, weight, nullptr, old_mean.row());
                  subtract(count, from_new, sample.row(), mean.row());
                  row_loops().affine(count, spread.row(), from_old, 0, 1, from_new, old_spread.row());
                  std::copy(old_mean.row() + count, old_mean.row() + all, mean.row() + count);
                  std::copy(old_spread.row() + count, old_spread.row() + all, spread.row() + count);
                });
}

void merge_moments(const Call& call, const Moments& merged, const Moments& columns,
                   const SampleCounts& counts, float mean_weight, float spread_weight,
                   const Region& scratch) {
  const uint32_t count = columns.mean.columns;
  if (!require_range(call, "abLength", count, 1, UINT32_MAX)) return;
  expect_whole_blocks(call, "abLength", count, kFloat);
  issue_routine(
      call, kFloat,
      {temporary(scratch), output("outputMean", merged.mean), output("outputVariance", merged.spread),
       input("inputMean", columns.mean), input("inputVariance", columns.spread),
       input("counts", counts.each)},
      [=](View, View mean, View variance, View means, View spreads, View each) {
        const RowLoops& loops = row_loops();
        float *samples = each ? each.row() : first_row.get<float>(count),
              *weighted = second_row.get<float>(count);
        if (!each) {
          const uint32_t head = std::min(counts.head_columns, count);
          std::fill(std::fill_n(samples, head, float(counts.head)), samples + count, float(counts.tail));
        }
        mean[0] = loops.dot(count, means.row(), 0, samples) * mean_weight;
        loops.affine(count, weighted, means.row(), mean[0], 1, samples, nullptr);
        variance[0] = (loops.sum(count, spreads.row()) + loops.dot(count, means.row(), mean[0], weighted)) *
                      spread_weight;
      });
}

}  // namespace belay
