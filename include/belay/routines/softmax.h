#pragma once

#include "belay/routines/rows.h"

namespace belay {

// What is kept for each row from one block of its columns to the next.
struct SoftmaxState {
  Rows sum, max, mean;
};

struct Softmax {
  enum class Result : uint8_t {
    Normalised,
    Exponentials,  // Not yet divided by their sum.
    Log10,
    Given  // Normalised by `before`, with nothing reduced.
  };

  Result result;
  Rows dst, src;
  uint32_t valid_columns;  // The rest are padding: computed, but left out of the maximum and the sum.
  Region scratch;
  SoftmaxState after = {}, before = {};
  Rows rescale = {};  // The factor that brings earlier blocks' results up to date.
  Rows block_max = {};
  // For the form that shifts each eighth of a row by its mean.
  float alpha = 0;
  uint32_t blocks_so_far = 1;
};
void softmax(const Call& call, const Softmax& softmax);

// With a `dst` of one column, only the sum of grad * src along each row.
void softmax_gradient(const Call& call, const Rows& dst, const Rows& grad, const Rows& src,
                      uint32_t valid_columns, const Region& scratch);

// Sets the rows whose maximum has the bits `from` to `to`, and returns whether there were any.
bool replace_rows(const Call& call, const Rows& rows, const Rows& maxima, uint32_t from, float to);

}  // namespace belay
