#pragma once

#include "exe_graph/runtime/shape.h"

namespace gert {

// A tensor's shape as the model knows it, and as its format lays it out.
struct StorageShape {
  StorageShape() = default;
  StorageShape(const std::initializer_list<int64_t>& origin_shape,
               const std::initializer_list<int64_t>& storage_shape)
      : origin_(origin_shape), storage_(storage_shape) {}

  const Shape& GetShape() const { return origin_; }
  const Shape& GetOriginShape() const { return origin_; }
  const Shape& GetStorageShape() const { return storage_; }
  Shape& MutableShape() { return origin_; }
  Shape& MutableOriginShape() { return origin_; }
  Shape& MutableStorageShape() { return storage_; }

  bool operator==(const StorageShape& other) const {
    return origin_ == other.origin_ && storage_ == other.storage_;
  }
  bool operator!=(const StorageShape& other) const { return !(*this == other); }

 private:
  Shape origin_;
  Shape storage_;
};

}  // namespace gert
