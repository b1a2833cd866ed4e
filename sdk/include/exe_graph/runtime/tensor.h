#pragma once

#include "exe_graph/runtime/storage_format.h"
#include "exe_graph/runtime/storage_shape.h"

namespace gert {

enum TensorPlacement { kOnDeviceHbm, kOnHost, kFollowing, kOnDeviceP2p, kTensorPlacementEnd };

using TensorAddress = void*;

struct TensorData {
  TensorAddress GetAddr() const { return address; }
  size_t GetSize() const { return bytes; }

  TensorAddress address;
  size_t bytes;
};

// Describes memory that it does not own.
class Tensor : public CompileTimeTensorDesc {
 public:
  Tensor() = default;
  Tensor(const StorageShape& storage_shape, const StorageFormat& storage_format, ge::DataType data_type)
      : Tensor(storage_shape, storage_format, kTensorPlacementEnd, data_type, nullptr) {}
  Tensor(const StorageShape& storage_shape, const StorageFormat& storage_format, TensorPlacement placement,
         ge::DataType data_type, TensorAddress addr);

  // A tensor whose elements lie right after it, in one allocation.
  static std::unique_ptr<uint8_t[]> CreateFollowing(int64_t shape_size, ge::DataType dt, size_t& total_size);
  static std::unique_ptr<uint8_t[]> CreateFollowing(ge::DataType dt, size_t tensor_size, size_t& total_size);

  const StorageShape& GetShape() const { return shape_; }
  StorageShape& GetShape() { return shape_; }
  const Shape& GetOriginShape() const { return shape_.GetOriginShape(); }
  Shape& MutableOriginShape() { return shape_.MutableOriginShape(); }
  const Shape& GetStorageShape() const { return shape_.GetStorageShape(); }
  Shape& MutableStorageShape() { return shape_.MutableStorageShape(); }
  int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }

  size_t GetSize() const { return bytes_; }
  void SetSize(size_t size) { bytes_ = size; }
  TensorPlacement GetPlacement() const { return placement_; }
  void SetPlacement(TensorPlacement placement) { placement_ = placement; }
  const void* GetAddr() const { return placement_ == kFollowing ? this + 1 : address_; }
  void* GetAddr() { return placement_ == kFollowing ? this + 1 : address_; }
  TensorData GetTensorData() const { return {const_cast<void*>(GetAddr()), bytes_}; }
  template <class T>
  const T* GetData() const {
    return static_cast<const T*>(GetAddr());
  }
  template <class T>
  T* GetData() {
    return static_cast<T*>(GetAddr());
  }

 private:
  StorageShape shape_;
  TensorPlacement placement_ = kTensorPlacementEnd;
  void* address_ = nullptr;
  size_t bytes_ = 0;
};

}  // namespace gert
