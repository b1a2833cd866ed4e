#pragma once

#include <cstddef>
#include <cstdint>

namespace belay {

// SIMD loops over one row of floats, from which the softmax and normalisation routines are made. A result may
// be written over a source.
struct RowLoops {
  float (*max)(size_t count, const float* x);
  float (*sum)(size_t count, const float* x);
  // The sum of (x - shift) * y.
  float (*dot)(size_t count, const float* x, float shift, const float* y);
  // The sum of (x - centre)^2.
  float (*spread)(size_t count, const float* x, float centre);
  // exp(x - shift). Returns the sum of the results.
  float (*exponentiate)(size_t count, float* result, const float* x, float shift);
  // (x - shift) * scale * gain + bias. Either of the last two may be null.
  void (*affine)(size_t count, float* result, const float* x, float shift, float scale, const float* gain,
                 const float* bias);
};

const RowLoops& row_loops();

}  // namespace belay
