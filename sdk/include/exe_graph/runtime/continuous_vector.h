#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "belay/operator/owned_bytes.h"
#include "graph/ge_error_codes.h"

namespace gert {

// The head of an allocation whose elements follow it.
class ContinuousVector {
 public:
  template <class T>
  static belay::OwnedBytes Create(size_t capacity, size_t& total_size) {
    return CreateFor(sizeof(T), capacity, total_size);
  }
  template <class T>
  static belay::OwnedBytes Create(size_t capacity) {
    size_t total_size = 0;
    return Create<T>(capacity, total_size);
  }

  void Init(size_t capacity) {
    capacity_ = capacity;
    size_ = 0;
  }
  size_t GetCapacity() const { return capacity_; }
  size_t GetSize() const { return size_; }
  ge::graphStatus SetSize(size_t size) {
    if (size > capacity_) return ge::GRAPH_FAILED;
    size_ = size;
    return ge::GRAPH_SUCCESS;
  }
  const void* GetData() const { return this + 1; }
  void* MutableData() { return this + 1; }

 private:
  static std::unique_ptr<uint8_t[]> CreateFor(size_t element_size, size_t capacity, size_t& total_size);

  size_t capacity_;
  size_t size_;
};

template <class T>
class TypedContinuousVector : public ContinuousVector {
 public:
  const T* GetData() const { return static_cast<const T*>(ContinuousVector::GetData()); }
  T* MutableData() { return static_cast<T*>(ContinuousVector::MutableData()); }
};

// Laid out as a vector of byte offsets, from its own start, to the inner vectors.
class ContinuousVectorVector {
 public:
  size_t GetSize() const { return offsets_.GetSize(); }
  const ContinuousVector* Get(size_t index) const {
    if (index >= GetSize()) return nullptr;
    const char* inner = reinterpret_cast<const char*>(this) + offsets_.GetData()[index];
    return reinterpret_cast<const ContinuousVector*>(inner);
  }

 private:
  TypedContinuousVector<size_t> offsets_;
};

}  // namespace gert
