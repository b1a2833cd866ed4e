// Pointers that know which memory they point into.
#pragma once

#include "belay/device/region.h"
#include "cce/language.h"

namespace AscendC::Te {

namespace Location {
struct GM {};
struct UB {};
struct L1 {};
struct L0A {};
struct L0B {};
struct L0ScaleA {};
struct L0ScaleB {};
struct L0C {};
struct BIAS {};
struct FIXBUF {};
}  // namespace Location

enum class CacheMode : uint8_t { CACHE_MODE_NORMAL = 0, CACHE_MODE_DISABLE = 4, CACHE_MODE_LAST };

}  // namespace AscendC::Te

namespace belay {

// Here qualifiers such as __cbuf__ are no part of a pointer's type, so a bare pointer's memory is known only
// when it is used. An address in the wrong memory is reported then.
struct UnstatedLocation {};

}  // namespace belay

namespace AscendC::Te {

template <class Hardware, class Pointer>
class HardwareMemPtr {
 public:
  using ptrPattern = Hardware;
  using elementType = std::remove_pointer_t<Pointer>;

  constexpr HardwareMemPtr(Pointer address = nullptr) : address_(address) {}

  constexpr Pointer Get() const { return address_; }
  // In integers, because the address may be a bare offset.
  HardwareMemPtr operator+(int64_t count) const {
    return reinterpret_cast<Pointer>(reinterpret_cast<uintptr_t>(address_) + count * sizeof(elementType));
  }
  BELAY_API elementType& operator*() const {
    if constexpr (std::is_same_v<Hardware, Location::UB>) {
      const belay::Call call("operator[]");
      return *reinterpret_cast<Pointer>(
          belay::expose(call, belay::local_region(call, belay::Space::UB, address_)));
    } else {
      static_assert(
          std::is_same_v<Hardware, Location::GM> || std::is_same_v<Hardware, belay::UnstatedLocation>,
          "only elements in global memory and UB can be read and written one by one");
      return *address_;
    }
  }
  BELAY_API elementType& operator[](int64_t index) const { return *(*this + index); }

 private:
  Pointer address_;
};

template <class Hardware, class DataType, class Addr, std::enable_if_t<std::is_integral_v<Addr>, bool> = true>
HardwareMemPtr<Hardware, DataType*> MakeMemPtr(Addr addr) {
  return reinterpret_cast<DataType*>(static_cast<uintptr_t>(addr));
}
template <class Hardware = belay::UnstatedLocation, class T>
constexpr HardwareMemPtr<Hardware, T*> MakeMemPtr(T* pointer) {
  return pointer;
}
template <class Hardware = void, class Known, class Pointer>
constexpr auto MakeMemPtr(HardwareMemPtr<Known, Pointer> pointer) {
  return HardwareMemPtr<std::conditional_t<std::is_void_v<Hardware>, Known, Hardware>, Pointer>(
      pointer.Get());
}

template <class Iterator>
class ViewEngine {
 public:
  using iterator = Iterator;
  using elementType = typename Iterator::elementType;
  using valueType = std::remove_cv_t<elementType>;
  using reference = elementType&;

  constexpr ViewEngine(Iterator storage = {}) : storage_(storage) {}

  constexpr const Iterator& Begin() const { return storage_; }
  constexpr Iterator& Begin() { return storage_; }

 private:
  Iterator storage_;
};

}  // namespace AscendC::Te
