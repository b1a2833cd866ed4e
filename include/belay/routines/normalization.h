#pragma once

#include "belay/routines/rows.h"

namespace belay {

// y = (x - mean) / sqrt(variance + epsilon) * gamma + beta, along each row.
struct Normalization {
  enum class Statistics : uint8_t {
    Computed,
    Given,     // `mean` and `variance` are inputs.
    AboutZero  // The mean is taken to be zero.
  };

  Statistics statistics;
  Rows y, x, gamma, beta;
  uint32_t valid_columns;  // The rest are padding, and left out of the statistics.
  float epsilon;
  Region scratch;
  Rows mean = {}, variance = {}, rstd = {};
  // If given, what is normalised is alpha * x + residual.
  Rows residual = {};
  float alpha = 1;
};
void normalize_rows(const Call& call, const Normalization& normalization);

// The same along each column. Each row has one gamma and one beta.
void normalize_columns(const Call& call, const Normalization& normalization);

// The same over equal runs of rows, one for each mean. The rows take the gammas and betas in turn, over and
// over.
void normalize_groups(const Call& call, const Normalization& normalization);

// From the gradient of y to that of x. It also leaves the normalised x in `n.y`.
void normalization_gradient(const Call& call, const Normalization& n, const Rows& dx, const Rows& dy);
void affine_gradients(const Call& call, const Rows& dgamma, const Rows& dbeta, const Rows& normalised,
                      const Rows& dy, const Region& scratch);

// Running means, and sums of squared deviations, side by side.
struct Moments {
  Rows mean, spread;
};
// Takes in one more sample for each of x's columns. Columns beyond those are copied.
void update_moments(const Call& call, const Moments& after, const Moments& before, const Rows& x,
                    float weight, const Region& scratch);

// How many samples each column has seen.
struct SampleCounts {
  Rows each;
  uint32_t head_columns, head, tail;  // Without `each`.
};
// The variance is `spread_weight` times the whole sum of squared deviations.
void merge_moments(const Call& call, const Moments& merged, const Moments& columns,
                   const SampleCounts& counts, float mean_weight, float spread_weight, const Region& scratch);

}  // namespace belay
