#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <limits>
#include <vector>

#include "utils/extern_math_util.h"

namespace gert {

struct Shape {
  static constexpr size_t kMaxDimNum = 25;
  static constexpr int64_t kInvalidDimValue = INT64_MIN;

  Shape() = default;
  Shape(const std::initializer_list<int64_t>& dims) {
    if (dims.size() > kMaxDimNum) return;
    for (int64_t dim : dims) AppendDim(dim);
  }

  size_t GetDimNum() const { return rank_; }
  void SetDimNum(size_t dim_num) { rank_ = dim_num; }
  bool IsScalar() const { return rank_ == 0; }
  void SetScalar() { rank_ = 0; }
  int64_t GetDim(size_t idx) const { return idx < kMaxDimNum ? dims_[idx] : INT64_MIN; }
  void SetDim(size_t idx, int64_t dim_value) {
    if (idx < kMaxDimNum) dims_[idx] = dim_value;
  }
  Shape& AppendDim(int64_t value) {
    if (rank_ < kMaxDimNum) dims_[rank_++] = value;
    return *this;
  }
  const int64_t& operator[](size_t idx) const { return dims_[idx]; }
  int64_t& operator[](size_t idx) { return dims_[idx]; }

  // kInvalidDimValue if the product overflows.
  int64_t GetShapeSize() const {
    int64_t size = 1;
    for (size_t axis = 0; axis < rank_; ++axis) {
      if (ge::MulOverflow(size, dims_[axis], size)) return kInvalidDimValue;
    }
    return size;
  }

  bool operator==(const Shape& other) const {
    return rank_ == other.rank_ && std::equal(dims_, dims_ + rank_, other.dims_);
  }
  bool operator!=(const Shape& other) const { return !(*this == other); }

 private:
  size_t rank_ = 0;
  int64_t dims_[kMaxDimNum] = {};
};

// Elements between neighbours along each axis.
struct Stride : Shape {
  using Shape::Shape;

  int64_t GetStride(size_t idx) const { return GetDim(idx); }
  void SetStride(size_t idx, int64_t stride) { SetDim(idx, stride); }
  Stride& AppendStride(int64_t stride) { return static_cast<Stride&>(AppendDim(stride)); }
};

}  // namespace gert
