#include "expression/matrix_product.h"

#include <algorithm>

#include "belay/support/arithmetic.h"
#include "belay/support/thread_pool.h"
#include "numerics/matrix/requantize.h"
#include "numerics/scratch.h"

namespace belay {
namespace {

// A thread takes a block of results at a time.
constexpr int64_t kBlockRows = 256, kBlockColumns = 192;

Matrix matrix_of(const Array& array, int64_t index) {
  const int64_t* strides = array.strides + array.rank - 2;
  const int64_t first = array.rank == 3 ? index * array.strides[0] : 0;
  return {static_cast<std::byte*>(array.data) + bytes_of(array.type, first),
          array.type,
          {Axis::linear(strides[0]), Axis::linear(strides[1])}};
}

}  // namespace

bool suits_cube(const Array& array) {
  if ((array.rank != 2 && array.rank != 3) || std::count(array.shape, array.shape + array.rank, 0) != 0)
    return false;
  return std::min(array.strides[array.rank - 2], array.strides[array.rank - 1]) == 1;
}

void multiply_matrices(const Array& out, const Array& a, const Array& b) {
  const int64_t m = out.shape[out.rank - 2], n = out.shape[out.rank - 1], k = a.shape[a.rank - 1];
  const int64_t down = ceil_div(m, kBlockRows), across = ceil_div(n, kBlockColumns);
  parallel_for((out.rank == 3 ? out.shape[0] : 1) * down * across, [&](int64_t block) {
    const int64_t index = block / across / down;
    const int64_t row = block / across % down * kBlockRows, column = block % across * kBlockColumns;
    const Product product{.m = std::min(kBlockRows, m - row),
                          .n = std::min(kBlockColumns, n - column),
                          .k = k,
                          .a = matrix_of(a, index).from(row, 0),
                          .b = matrix_of(b, index).from(0, column)};
    thread_local Scratch scratch;
    const ElementType type = sum_type(a.type);
    const Sums sums{scratch.get(bytes_of(type, kBlockRows * kBlockColumns)), type,
                    round_up(product.m, kFractalRows)};
    multiply(product, sums);
    requantize(matrix_of(out, index).from(row, column), sums, product.m, product.n, {});
  });
}

}  // namespace belay
