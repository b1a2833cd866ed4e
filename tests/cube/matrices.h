#pragma once

// Small whole numbers, whose products are exact in every type, and a plain product to compare with.

#include <random>
#include <vector>

#ifdef __NPU_ARCH__
#include "basic_api/tensor.h"
#endif

namespace belay::testing {

template <class T>
std::vector<T> whole_numbers(size_t count, unsigned seed, int limit = 4) {
  std::mt19937 random(seed);
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(std::uniform_int_distribution(-limit, limit)(random));
  return values;
}

// The functions take a row and a column. The result is row-major.
template <class A, class B>
std::vector<double> plain_product(int m, int n, int k, const A& a, const B& b) {
  std::vector<double> c(m * n);
  for (int row = 0; row < m; ++row)
    for (int column = 0; column < n; ++column)
      for (int i = 0; i < k; ++i)
        c[row * n + column] += static_cast<double>(a(row, i)) * static_cast<double>(b(i, column));
  return c;
}

template <class T>
auto by_rows(const std::vector<T>& values, int columns) {
  return [&values, columns](int row, int column) { return values[row * columns + column]; };
}

template <class T>
auto by_columns(const std::vector<T>& values, int rows) {
  return [&values, rows](int row, int column) { return values[column * rows + row]; };
}

template <class T>
std::vector<double> as_doubles(const std::vector<T>& values) {
  return {values.begin(), values.end()};
}

#ifdef __NPU_ARCH__
template <class T>
AscendC::GlobalTensor<T> global(std::vector<T>& values) {
  AscendC::GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(values.data());
  return tensor;
}
#endif

}  // namespace belay::testing
