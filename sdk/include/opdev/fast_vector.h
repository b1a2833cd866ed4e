#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

namespace belay {

// A std::vector<bool> has no array of them.
template <class T>
using UnpackedVector = std::vector<std::conditional_t<std::is_same_v<T, bool>, uint8_t, T>>;

}  // namespace belay

namespace op {

// The vendor's stores `N` elements in place.
template <class T, size_t N = 8>
struct FVector : belay::UnpackedVector<T> {
  using Base = belay::UnpackedVector<T>;

  using Base::Base;
  FVector() = default;
  FVector(Base values) : Base(std::move(values)) {}

  T* data() { return reinterpret_cast<T*>(Base::data()); }
  const T* data() const { return reinterpret_cast<const T*>(Base::data()); }
};

}  // namespace op
