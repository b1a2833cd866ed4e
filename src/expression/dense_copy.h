#pragma once

#include <memory>
#include <vector>

#include "belay/expression/arithmetic.h"

namespace belay {

// An array's elements in row-major order, converted to a type. It borrows the shape.
class DenseCopy {
 public:
  DenseCopy(const Array& source, ElementType type) : strides_(source.rank) {
    int64_t count = 1;
    for (size_t axis = source.rank; axis-- > 0; count *= source.shape[axis]) strides_[axis] = count;
    memory_ = std::make_unique_for_overwrite<std::byte[]>(bytes_of(type, count));
    array_ = {memory_.get(), type, source.rank, source.shape, strides_.data()};
    convert(array_, source);
  }

  const Array& array() const { return array_; }

 private:
  std::vector<int64_t> strides_;
  std::unique_ptr<std::byte[]> memory_;
  Array array_;
};

}  // namespace belay
