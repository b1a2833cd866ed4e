#pragma once

#include <hwy/aligned_allocator.h>

#include <cstddef>

namespace belay {

// Working memory that is kept from call to call, aligned for SIMD. Declare it thread_local.
class Scratch {
 public:
  // Holds whatever was left in it, and lasts until the next call.
  template <class T = std::byte>
  T* get(size_t count) {
    if (count * sizeof(T) > bytes_) {
      bytes_ = count * sizeof(T);
      data_ = hwy::AllocateAligned<std::byte>(bytes_);
      if (!data_) throw std::bad_alloc();
    }
    return reinterpret_cast<T*>(data_.get());
  }

 private:
  hwy::AlignedFreeUniquePtr<std::byte[]> data_;
  size_t bytes_ = 0;
};

}  // namespace belay
