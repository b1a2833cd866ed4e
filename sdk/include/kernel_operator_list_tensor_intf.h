// How a kernel reads the tensors of a dynamic port.
#pragma once

#include "kernel_operator.h"

namespace AscendC {

template <class T>
class TensorDesc {
 public:
  // Where GetDesc is to put the shape.
  void SetShapeAddr(uint64_t* shapePtr) { shape_ = shapePtr; }
  uint64_t GetDim() const { return rank_; }
  uint64_t GetIndex() const { return index_; }
  uint64_t GetShape(uint32_t offset) const { return shape_[offset]; }
  T* GetDataPtr() const { return data_; }
  BELAY_API GlobalTensor<T> GetDataObj() const {
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(data_);
    return tensor;
  }

 private:
  friend class ListTensorDesc;

  uint64_t* shape_ = nullptr;
  uint64_t rank_ = 0;
  uint64_t index_ = 0;
  T* data_ = nullptr;
};

// The list is made of 64-bit words: the byte offset of the addresses; for each tensor a word with its rank
// below its index, then its dimensions, of which a scalar has one unused; and the addresses.
class ListTensorDesc {
 public:
  ListTensorDesc() = default;
  ListTensorDesc(__gm__ void* data, uint32_t length = 0xffffffff, uint32_t shapeSize = 0xffffffff) {
    Init(data, length, shapeSize);
  }

  void Init(__gm__ void* data, uint32_t /*length*/ = 0xffffffff, uint32_t /*shapeSize*/ = 0xffffffff) {
    words_ = static_cast<const uint64_t*>(data);
  }

  uint32_t GetSize() const {
    uint32_t size = 0;
    for (const uint64_t* head = words_ + 1; head < Addresses(); head = Next(head)) ++size;
    return size;
  }

  template <class T>
  T* GetDataPtr(uint32_t index) const {
    return reinterpret_cast<T*>(Addresses()[index]);
  }

  template <class T>
  void GetDesc(TensorDesc<T>& desc, uint32_t index) const {
    const uint64_t* head = words_ + 1;
    for (uint32_t skipped = 0; skipped < index; ++skipped) head = Next(head);
    desc.rank_ = RankAt(head);
    desc.index_ = *head >> 32;
    desc.data_ = GetDataPtr<T>(index);
    for (uint32_t axis = 0; desc.shape_ != nullptr && axis < desc.rank_; ++axis)
      desc.shape_[axis] = head[1 + axis];
  }

 private:
  static uint32_t RankAt(const uint64_t* head) { return static_cast<uint32_t>(*head); }
  static const uint64_t* Next(const uint64_t* head) { return head + 1 + (RankAt(head) ? RankAt(head) : 1); }
  const uint64_t* Addresses() const { return words_ + *words_ / sizeof(uint64_t); }

  const uint64_t* words_ = nullptr;
};

}  // namespace AscendC
