#pragma once

#include <cstring>
#include <memory>

#include "belay/operator/owned_bytes.h"
#include "graph/ge_error_codes.h"

namespace gert {

// The bytes that a tiling function hands to its kernel.
class TilingData {
 public:
  // One allocation that starts with the TilingData.
  static belay::OwnedBytes CreateCap(size_t cap_size);

  TilingData() = default;
  TilingData(const TilingData&) = delete;
  TilingData& operator=(const TilingData&) = delete;

  void Init(size_t cap_size, void* data) {
    capacity_ = cap_size;
    size_ = 0;
    data_ = data;
  }
  size_t GetCapacity() const { return capacity_; }
  size_t GetDataSize() const { return size_; }
  void SetDataSize(size_t size) { size_ = size; }
  void* GetData() { return data_; }
  const void* GetData() const { return data_; }

  // The place for `size` more bytes, or null if they do not fit.
  void* Expand(size_t size);

  template <class T>
  ge::graphStatus Append(const T* data, size_t append_num) {
    void* place = Expand(sizeof(T) * append_num);
    if (place == nullptr) return ge::GRAPH_FAILED;
    std::memcpy(place, data, sizeof(T) * append_num);
    return ge::GRAPH_SUCCESS;
  }
  template <class T>
  ge::graphStatus Append(const T& data) {
    return Append(&data, 1);
  }

 private:
  size_t capacity_ = 0;
  size_t size_ = 0;
  void* data_ = nullptr;
};

template <class T>
TilingData& operator<<(TilingData& out, const T& data) {
  out.Append(data);
  return out;
}

}  // namespace gert
