// GlobalTensor and LocalTensor. Instructions see either as a belay::Region, through region_of.
#pragma once

#include "cce/language.h"

#include "basic_api/position.h"
#include "basic_api/shape_info.h"
#include "belay/device/instruction.h"
#include "belay/instructions/queue.h"

namespace belay {

template <class T, class = void>
struct ElementOf {
  using type = T;
};
template <class Trait>
struct ElementOf<Trait, std::void_t<typename Trait::LiteType>> {
  using type = typename Trait::LiteType;
};

template <class T>
constexpr int64_t bytes_for(int64_t count) {
  return storage_bits<T> % 8 == 0 ? count * int64_t{sizeof(T)} : count * storage_bits<T> / 8;
}

template <class T>
BELAY_API T* scalar_at(const char* api, const Region& tensor, int64_t index, Access access) {
  return static_cast<T*>(scalar_address(api, tensor.offset_by(bytes_for<T>(index)), sizeof(T), access));
}

template <class T>
BELAY_API T load_scalar(const Region& tensor, int64_t index) {
  const T* place = scalar_at<T>("GetValue", tensor, index, Access::Read);
  if constexpr (storage_bits<T> == 4) {
    return T(static_cast<int8_t>(*reinterpret_cast<const uint8_t*>(place) << (index % 2 ? 0 : 4)) >> 4);
  } else {
    return *place;
  }
}

template <class T>
BELAY_API void store_scalar(const Region& tensor, int64_t index, const T& value) {
  T* place = scalar_at<T>("SetValue", tensor, index, Access::Write);
  if constexpr (storage_bits<T> == 4) {
    auto& pair = *reinterpret_cast<uint8_t*>(place);
    const int shift = index % 2 * 4;
    pair = (pair & ~(15 << shift)) | (reinterpret_cast<const uint8_t&>(value) & 15) << shift;
  } else {
    *place = value;
  }
}

}  // namespace belay

namespace AscendC {

template <class T>
using PrimT = typename belay::ElementOf<T>::type;

enum class CacheMode : uint8_t {
  CACHE_MODE_DISABLE = 0,
  CACHE_MODE_NORMAL = 1,
  CACHE_MODE_LAST = 2,
  CACHE_MODE_PERSISTENT = 4
};
enum class CacheRwMode { READ = 1, WRITE = 2, RW = 3 };

using TTagType = int32_t;
using TBufHandle = uint8_t*;

struct TBuffAddr {
  uint32_t dataLen = 0;
  uint32_t bufferAddr = 0;
  TBufHandle bufferHandle = nullptr;
  uint8_t logicPos = 0;
};

template <class T>
class GlobalTensor {
 public:
  using PrimType = PrimT<T>;

  void SetGlobalBuffer(PrimType* buffer, uint64_t bufferSize = 0) {
    address_ = oriAddress_ = buffer;
    bufferSize_ = bufferSize;
  }

  const PrimType* GetPhyAddr() const { return address_; }
  PrimType* GetPhyAddr(uint64_t offset) const {
    return reinterpret_cast<PrimType*>(reinterpret_cast<uintptr_t>(address_) +
                                       belay::bytes_for<PrimType>(offset));
  }
  uint64_t GetSize() const { return bufferSize_; }

  BELAY_API PrimType GetValue(uint64_t offset) const {
    return belay::load_scalar<PrimType>(region(), offset);
  }
  BELAY_API void SetValue(uint64_t offset, PrimType value) const {
    belay::store_scalar(region(), offset, value);
  }
  BELAY_API PrimType& operator()(uint64_t offset) const {
    return *belay::scalar_at<PrimType>("operator()", region(), offset, belay::Access::Update);
  }

  GlobalTensor operator[](uint64_t offset) const {
    GlobalTensor rest = *this;
    rest.address_ = GetPhyAddr(offset);
    rest.bufferSize_ = bufferSize_ > offset ? bufferSize_ - offset : 0;
    return rest;
  }

  template <class U>
  GlobalTensor<U> ReinterpretCast() const {
    GlobalTensor<U> other;
    other.address_ = reinterpret_cast<PrimT<U>*>(address_);
    other.oriAddress_ = reinterpret_cast<PrimT<U>*>(oriAddress_);
    other.bufferSize_ = bufferSize_ * belay::storage_bits<PrimType> / belay::storage_bits<PrimT<U>>;
    return other;
  }

  void SetShapeInfo(const ShapeInfo& shapeInfo) { shapeInfo_ = shapeInfo; }
  ShapeInfo GetShapeInfo() const { return shapeInfo_; }

  // The host's caches take no hints.
  template <CacheRwMode = CacheRwMode::RW>
  void SetL2CacheHint(CacheMode) const {}

  belay::Region region() const {
    // CATLASS assigns address_ alone.
    belay::Region region = belay::global_region(oriAddress_ ? oriAddress_ : address_);
    region.data = belay::global_region(address_).data;
    return region;
  }

  // Public under these names in the vendor's class too, and programs use them.
  PrimType* address_ = nullptr;
  PrimType* oriAddress_ = nullptr;
  uint64_t bufferSize_ = 0;
  ShapeInfo shapeInfo_;
};

template <class T>
class LocalTensor {
 public:
  using PrimType = PrimT<T>;

  LocalTensor() {}
  explicit LocalTensor(const TBuffAddr& address) : address_(address) {}
  BELAY_API LocalTensor(TPosition pos, uint32_t addr, uint32_t tileSize)
      : LocalTensor(pos, {addr, static_cast<uint32_t>(belay::bytes_for<PrimType>(tileSize))}, nullptr) {}
  // A tensor over the whole of a slice, which bounds it and all tensors made from it.
  LocalTensor(TPosition pos, belay::Slice slice, const belay::Buffer* buffer)
      : address_{slice.bytes, slice.offset, reinterpret_cast<TBufHandle>(const_cast<belay::Buffer*>(buffer)),
                 static_cast<uint8_t>(pos)},
        bounds_(slice) {}

  // For `dst = src0 + src1`: see tensor_operators.h.
  template <class Expression>
  BELAY_API auto operator=(const Expression& expression) const -> decltype(expression.assign_to(*this)) {
    expression.assign_to(*this);
  }

  // Only UB can be reached through a pointer, so only its addresses are real ones.
  BELAY_API auto GetPhyAddr(uint32_t offset = 0) const {
    const belay::Region start = (*this)[offset].region();
    const bool is_real = start.space == belay::Space::UB;
    const uint64_t address = is_real ? reinterpret_cast<uint64_t>(belay::expose("GetPhyAddr", start))
                                     : belay::local_offset(start.data);
#ifdef ASCENDC_CPU_DEBUG
    return reinterpret_cast<PrimType*>(address);
#else
    return address;
#endif
  }

  BELAY_API PrimType GetValue(uint32_t index) const { return belay::load_scalar<PrimType>(region(), index); }
  template <class U>
  BELAY_API void SetValue(uint32_t index, const U value) const {
    belay::store_scalar(region(), index, static_cast<PrimType>(value));
  }
  BELAY_API PrimType& operator()(uint32_t offset) const {
    return *belay::scalar_at<PrimType>("operator()", region(), offset, belay::Access::Update);
  }

  LocalTensor operator[](uint32_t offset) const {
    // The card's addresses have 32 bits, so a negative offset steps back.
    const auto bytes = static_cast<uint32_t>(belay::bytes_for<PrimType>(static_cast<int32_t>(offset)));
    LocalTensor rest = *this;
    rest.address_.bufferAddr += bytes;
    rest.address_.dataLen -= bytes;
    return rest;
  }

  template <class U>
  LocalTensor<U> ReinterpretCast() const {
    LocalTensor<U> other(address_);
    other.bounds_ = bounds_;
    other.shapeInfo_ = shapeInfo_;
    return other;
  }

  template <class U>
  void SetAddrWithOffset(LocalTensor<U>& src, uint32_t offset) {
    *this = src[offset].template ReinterpretCast<T>();
  }
  void SetAddr(const TBuffAddr& address) { *this = LocalTensor(address); }
  void InitBuffer(uint32_t bufferOffset, uint32_t bufferSize) {
    *this = LocalTensor(static_cast<TPosition>(address_.logicPos), bufferOffset, bufferSize);
  }

  int32_t GetPosition() const { return address_.logicPos; }
  uint32_t GetSize() const { return uint64_t{address_.dataLen} * 8 / belay::storage_bits<PrimType>; }
  uint32_t GetLength() const { return address_.dataLen; }
  void SetSize(uint32_t size) { address_.dataLen = belay::bytes_for<PrimType>(size); }
  void SetBufferLen(uint32_t dataLen) { SetSize(dataLen); }
  TBuffAddr GetBufferAddr() const { return address_; }
  TBufHandle GetBufferHandle() const { return address_.bufferHandle; }

  void SetUserTag(TTagType tag) { (buffer() ? belay::user_tag(*buffer()) : tag_) = tag; }
  TTagType GetUserTag() const { return buffer() ? belay::user_tag(*buffer()) : tag_; }

  void SetShapeInfo(const ShapeInfo& shapeInfo) { shapeInfo_ = shapeInfo; }
  ShapeInfo GetShapeInfo() const { return shapeInfo_; }

  const belay::Buffer* buffer() const {
    return reinterpret_cast<const belay::Buffer*>(address_.bufferHandle);
  }

  // A tensor that was never given memory comes out as a null global address.
  belay::Region region() const {
    const belay::Space space = belay::space_of(static_cast<TPosition>(address_.logicPos));
    if (space == belay::Space::Global) return {};
    std::byte* base = belay::this_core.base_of(space);
    const uint64_t end = uint64_t{bounds_.offset} + bounds_.bytes;
    const uint64_t capacity = belay::kTargetSizes[space];
    return {base + static_cast<int32_t>(address_.bufferAddr),
            {base + bounds_.offset, base + (end < capacity ? end : capacity)},
            buffer(),
            space};
  }

  // Public under these names in the vendor's class too, and programs use them.
  TBuffAddr address_;
  ShapeInfo shapeInfo_;

 private:
  template <class>
  friend class LocalTensor;

  belay::Slice bounds_{0, ~0U};
  TTagType tag_ = 0;
};

template <class T>
inline constexpr bool is_global_tensor_v = false;
template <class T>
inline constexpr bool is_global_tensor_v<GlobalTensor<T>> = true;
template <class T>
inline constexpr bool is_local_tensor_v = false;
template <class T>
inline constexpr bool is_local_tensor_v<LocalTensor<T>> = true;

}  // namespace AscendC

namespace belay {

template <class T>
Region region_of(const AscendC::GlobalTensor<T>& tensor) {
  return tensor.region();
}
template <class T>
Region region_of(const AscendC::LocalTensor<T>& tensor) {
  return tensor.region();
}

}  // namespace belay
