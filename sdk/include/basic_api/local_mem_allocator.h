// Local tensors without a TPipe.
#pragma once

#include "basic_api/tensor.h"

namespace AscendC {

template <Hardware hard = Hardware::UB>
class LocalMemAllocator {
 public:
  // An allocator starts at the beginning of its memory, also in a function that is called many times.
  BELAY_API LocalMemAllocator() : pool_{belay::dynamic_local("LocalMemAllocator", kSpace)} {}

  uint32_t GetCurAddr() const { return pool_.whole.offset + pool_.used; }

  template <TPosition pos, class DataType>
  BELAY_API LocalTensor<DataType> Alloc(uint32_t tileSize) {
    static_assert(GetPhyType(pos) == hard, "Alloc: the position is not in this allocator's memory");
    const uint64_t bytes = belay::bytes_for<PrimT<DataType>>(tileSize);
    LocalTensor<DataType> tensor(pos, belay::reserve_local("Alloc", kSpace, &pool_, bytes, "tensor"),
                                 nullptr);
    tensor.SetSize(tileSize);
    return tensor;
  }
  template <TPosition pos, class DataType, uint32_t tileSize>
  BELAY_API LocalTensor<DataType> Alloc() {
    return Alloc<pos, DataType>(tileSize);
  }
  template <class DataType>
  BELAY_API LocalTensor<DataType> Alloc(uint32_t tileSize) {
    return Alloc<belay::position_of(kSpace), DataType>(tileSize);
  }
  template <class DataType, uint32_t tileSize>
  BELAY_API LocalTensor<DataType> Alloc() {
    return Alloc<DataType>(tileSize);
  }

 private:
  static constexpr belay::Space kSpace = belay::space_of(hard);

  belay::Pool pool_;
};

}  // namespace AscendC
