#pragma once

// Moving registers to and from UB. Most of these functions have an older name too.

#include "basic_api/reg_compute/types.h"

namespace belay::reg {

// Returns the address of an access, having moved `pointer` on for the next one if the mode says so.
template <AscendC::Reg::PostLiteral mode, class T>
BELAY_API T* post_updated(T*& pointer, int64_t bytes) {
  static_assert(mode == AscendC::Reg::PostLiteral::POST_MODE_UPDATE,
                "This access takes only POST_MODE_UPDATE");
  T* const before = pointer;
  pointer = offset_by(pointer, bytes);
  return before;
}

// The same for strided accesses, which without the update apply the step at once.
template <AscendC::Reg::PostLiteral mode, class T>
BELAY_API T* stepped_by_blocks(T*& pointer, uint32_t blocks) {
  const int64_t bytes = static_cast<int16_t>(blocks) * int64_t{kBlockBytes};
  if (mode == AscendC::Reg::PostLiteral::POST_MODE_NORMAL) return offset_by(pointer, bytes);
  return post_updated<AscendC::Reg::PostLiteral::POST_MODE_UPDATE>(pointer, bytes);
}

template <class T>
constexpr int64_t kSizeOf = sizeof(T);

template <AscendC::Reg::MaskDist dist>
BELAY_API Mask load_mask(const char* api, const volatile void* address) {
  if constexpr (dist == AscendC::Reg::MaskDist::DIST_DS) {
    const auto flags =
        ones_where<uint8_t>(__builtin_bit_cast(Predicate<512>, load<uint8_t, 64>(api, address)));
    return {pick<2, 0>(flags)};
  } else {
    return repeated_bits(load<uint8_t, dist == AscendC::Reg::MaskDist::DIST_US ? 16 : 32>(api, address));
  }
}

template <AscendC::Reg::MaskDist dist>
BELAY_API void store_mask(const char* api, volatile void* address, const Mask& mask) {
  store(api, address, packed_bits<dist == AscendC::Reg::MaskDist::DIST_PACK ? 128 : 256>(mask));
}

}  // namespace belay::reg

namespace AscendC::Reg {

// Takes an index and a stride, in elements, for each of up to four loops.
template <class T>
BELAY_API AddrReg CreateAddrReg(uint16_t index0, uint32_t stride0, uint16_t index1 = 0, uint32_t stride1 = 0,
                                uint16_t index2 = 0, uint32_t stride2 = 0, uint16_t index3 = 0,
                                uint32_t stride3 = 0) {
  return {static_cast<int32_t>((index0 * stride0 + index1 * stride1 + index2 * stride2 + index3 * stride3) *
                               sizeof(T))};
}

#define BELAY_REG_ALIGNED_LOADS(Name)                                                                        \
  template <class T = DefaultType, LoadDist dist = LoadDist::DIST_NORM, class U,                             \
            class = typename U::ActualT>                                                                     \
  BELAY_API void Name(U& dstReg, T* srcAddr, AddrReg offset = {}) {                                          \
    belay::reg::load_register<dist>(#Name, dstReg, belay::reg::offset_by(srcAddr, offset.bytes));            \
  }                                                                                                          \
  template <class T = DefaultType, PostLiteral postMode, LoadDist dist = LoadDist::DIST_NORM, class U,       \
            class = typename U::ActualT>                                                                     \
  BELAY_API void Name(U& dstReg, T*& srcAddr, int32_t postUpdateStride) {                                    \
    using namespace belay::reg;                                                                              \
    load_register<dist>(#Name, dstReg, post_updated<postMode>(srcAddr, postUpdateStride * kSizeOf<T>));      \
  }                                                                                                          \
  template <class T = DefaultType, LoadDist dist, class U>                                                   \
  BELAY_API void Name(U& dstReg0, U& dstReg1, T* srcAddr, AddrReg offset = {}) {                             \
    belay::reg::load_registers<dist>(#Name, dstReg0, dstReg1, belay::reg::offset_by(srcAddr, offset.bytes)); \
  }                                                                                                          \
  template <class T = DefaultType, PostLiteral postMode, LoadDist dist, class U>                             \
  BELAY_API void Name(U& dstReg0, U& dstReg1, T*& srcAddr, int32_t postUpdateStride) {                       \
    using namespace belay::reg;                                                                              \
    load_registers<dist>(#Name, dstReg0, dstReg1,                                                            \
                         post_updated<postMode>(srcAddr, postUpdateStride * kSizeOf<T>));                    \
  }                                                                                                          \
  template <class T = DefaultType, DataCopyMode dataMode, class U>                                           \
  BELAY_API void Name(U& dstReg, T* srcAddr, uint32_t dataBlockStride, MaskReg& mask) {                      \
    belay::reg::load_strided(#Name, dstReg, srcAddr, dataBlockStride, mask);                                 \
  }                                                                                                          \
  template <class T = DefaultType, DataCopyMode dataMode, PostLiteral postMode, class U>                     \
  BELAY_API void Name(U& dstReg, T*& srcAddr, uint32_t dataBlockStride, uint32_t repeatStride,               \
                      MaskReg& mask) {                                                                       \
    using namespace belay::reg;                                                                              \
    load_strided(#Name, dstReg, stepped_by_blocks<postMode>(srcAddr, repeatStride), dataBlockStride, mask);  \
  }                                                                                                          \
  template <class T, MaskDist dist = MaskDist::DIST_NORM>                                                    \
  BELAY_API void Name(MaskReg& mask, T* srcAddr, AddrReg offset = {}) {                                      \
    mask = belay::reg::load_mask<dist>(#Name, belay::reg::offset_by(srcAddr, offset.bytes));                 \
  }                                                                                                          \
  template <class T, PostLiteral postMode, MaskDist dist = MaskDist::DIST_NORM>                              \
  BELAY_API void Name(MaskReg& mask, T*& srcAddr, int32_t offset) {                                          \
    mask = belay::reg::load_mask<dist>(#Name, belay::reg::post_updated<postMode>(srcAddr, offset));          \
  }
BELAY_REG_ALIGNED_LOADS(LoadAlign)
BELAY_REG_ALIGNED_LOADS(DataCopy)

#define BELAY_REG_ALIGNED_STORES(Name)                                                                       \
  template <class T = DefaultType, StoreDist dist = StoreDist::DIST_NORM, class U>                           \
  BELAY_API void Name(T* dstAddr, U& srcReg, MaskReg& mask) {                                                \
    belay::reg::store_register<dist>(#Name, dstAddr, srcReg, mask);                                          \
  }                                                                                                          \
  template <class T = DefaultType, StoreDist dist = StoreDist::DIST_NORM, class U>                           \
  BELAY_API void Name(T* dstAddr, U& srcReg, AddrReg offset, MaskReg& mask) {                                \
    belay::reg::store_register<dist>(#Name, belay::reg::offset_by(dstAddr, offset.bytes), srcReg, mask);     \
  }                                                                                                          \
  template <class T = DefaultType, PostLiteral postMode, StoreDist dist = StoreDist::DIST_NORM, class U>     \
  BELAY_API void Name(T*& dstAddr, U& srcReg, int32_t postUpdateStride, MaskReg& mask) {                     \
    using namespace belay::reg;                                                                              \
    store_register<dist>(#Name, post_updated<postMode>(dstAddr, postUpdateStride * kSizeOf<T>), srcReg,      \
                         mask);                                                                              \
  }                                                                                                          \
  template <class T = DefaultType, StoreDist dist, class U>                                                  \
  BELAY_API void Name(T* dstAddr, U& srcReg0, U& srcReg1, MaskReg&) {                                        \
    belay::reg::store_registers<dist>(#Name, dstAddr, srcReg0, srcReg1);                                     \
  }                                                                                                          \
  template <class T = DefaultType, StoreDist dist, class U>                                                  \
  BELAY_API void Name(T* dstAddr, U& srcReg0, U& srcReg1, AddrReg offset, MaskReg&) {                        \
    belay::reg::store_registers<dist>(#Name, belay::reg::offset_by(dstAddr, offset.bytes), srcReg0,          \
                                      srcReg1);                                                              \
  }                                                                                                          \
  template <class T = DefaultType, DataCopyMode dataMode, class U>                                           \
  BELAY_API void Name(T* dstAddr, U& srcReg, uint32_t dataBlockStride, MaskReg& mask) {                      \
    belay::reg::store_strided(#Name, dstAddr, srcReg, dataBlockStride, mask);                                \
  }                                                                                                          \
  template <class T = DefaultType, DataCopyMode dataMode, PostLiteral postMode, class U>                     \
  BELAY_API void Name(T*& dstAddr, U& srcReg, uint32_t dataBlockStride, uint32_t repeatStride,               \
                      MaskReg& mask) {                                                                       \
    using namespace belay::reg;                                                                              \
    store_strided(#Name, stepped_by_blocks<postMode>(dstAddr, repeatStride), srcReg, dataBlockStride, mask); \
  }                                                                                                          \
  template <class T, MaskDist dist = MaskDist::DIST_NORM>                                                    \
  BELAY_API void Name(T* dstAddr, MaskReg& mask, AddrReg offset = {}) {                                      \
    belay::reg::store_mask<dist>(#Name, belay::reg::offset_by(dstAddr, offset.bytes), mask);                 \
  }                                                                                                          \
  template <class T, PostLiteral postMode, MaskDist dist = MaskDist::DIST_NORM>                              \
  BELAY_API void Name(T*& dstAddr, MaskReg& mask, int32_t offset) {                                          \
    belay::reg::store_mask<dist>(#Name, belay::reg::post_updated<postMode>(dstAddr, offset), mask);          \
  }
BELAY_REG_ALIGNED_STORES(StoreAlign)
BELAY_REG_ALIGNED_STORES(DataCopy)

#define BELAY_REG_UNALIGNED_LOADS(Name)                                                             \
  template <class T>                                                                                \
  BELAY_API void Name##Pre(UnalignRegForLoad&, T*, AddrReg = {}) {}                                 \
  template <class T = DefaultType, class U>                                                         \
  BELAY_API void Name(U& dstReg, UnalignRegForLoad&, T* srcAddr) {                                  \
    using namespace belay::reg;                                                                     \
    set_bits(dstReg, load<Lane<U>, kLanes<U>>(#Name, srcAddr, 1));                                  \
  }                                                                                                 \
  template <class T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, class U>   \
  BELAY_API void Name(U& dstReg, UnalignRegForLoad& ureg, T*& srcAddr, uint32_t postUpdateStride) { \
    using namespace belay::reg;                                                                     \
    Name(dstReg, ureg,                                                                              \
         post_updated<postMode>(srcAddr, static_cast<int32_t>(postUpdateStride) * kSizeOf<T>));     \
  }                                                                                                 \
  template <class T = DefaultType, class U>                                                         \
  BELAY_API void Name(U& dstReg, UnalignRegForLoad& ureg, T* srcAddr, AddrReg& areg, uint32_t) {    \
    Name(dstReg, ureg, belay::reg::offset_by(srcAddr, areg.bytes));                                 \
  }
BELAY_REG_UNALIGNED_LOADS(LoadUnAlign)
BELAY_REG_UNALIGNED_LOADS(DataCopyUnAlign)

// The form without a length stores what Squeeze kept, after what earlier such stores wrote.
#define BELAY_REG_UNALIGNED_STORES(Name)                                                                \
  template <class T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, class U>       \
  BELAY_API void Name(T*& dstAddr, U& srcReg, UnalignRegForStore& ureg, uint32_t postUpdateStride) {    \
    using namespace belay::reg;                                                                         \
    const int64_t bytes = postUpdateStride * kSizeOf<T>;                                                \
    store_unaligned(#Name, post_updated<postMode>(dstAddr, bytes), bits(srcReg), bytes, ureg);          \
  }                                                                                                     \
  template <class T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, class U>       \
  BELAY_API void Name(T* dstAddr, U& srcReg, UnalignRegForStore& ureg, AddrReg& areg) {                 \
    using namespace belay::reg;                                                                         \
    store_unaligned(#Name, offset_by(dstAddr, areg.bytes), bits(srcReg), sizeof(U), ureg);              \
  }                                                                                                     \
  template <class T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, class U>       \
  BELAY_API void Name(T* dstAddr, U& srcReg, UnalignRegForStore& ureg) {                                \
    using namespace belay::reg;                                                                         \
    VectorUnit& unit = vector_unit();                                                                   \
    store_unaligned(#Name, offset_by(dstAddr, unit.compacted_bytes), bits(srcReg), unit.squeezed_bytes, \
                    ureg);                                                                              \
    if (postMode == PostLiteral::POST_MODE_UPDATE) unit.compacted_bytes += unit.squeezed_bytes;         \
  }                                                                                                     \
  template <class T>                                                                                    \
  BELAY_API void Name(T*& dstAddr, MaskReg& mask, UnalignRegForStore& ureg) {                           \
    using namespace belay::reg;                                                                         \
    static_assert(sizeof(T) == 2 || sizeof(T) == 4,                                                     \
                  "Reg::" #Name " stores masks of 16-bit and 32-bit elements");                         \
    const auto packed = packed_bits<kRegisterBytes / sizeof(T)>(mask);                                  \
    T* const address = post_updated<PostLiteral::POST_MODE_UPDATE>(dstAddr, sizeof(packed));            \
    store_unaligned(#Name, address, packed, sizeof(packed), ureg);                                      \
  }                                                                                                     \
  template <class T, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE>                              \
  BELAY_API void Name##Post(T*& dstAddr, UnalignRegForStore& ureg, int32_t postUpdateStride) {          \
    ureg.holds_unwritten_bytes = false;                                                                 \
    if (postMode == PostLiteral::POST_MODE_UPDATE) dstAddr += postUpdateStride;                         \
  }                                                                                                     \
  template <class T>                                                                                    \
  BELAY_API void Name##Post(T*, UnalignRegForStore& ureg, AddrReg = {}) {                               \
    ureg.holds_unwritten_bytes = false;                                                                 \
  }
BELAY_REG_UNALIGNED_STORES(StoreUnAlign)
BELAY_REG_UNALIGNED_STORES(DataCopyUnAlign)

template <class T = DefaultType, class U>
BELAY_API void Load(U& dstReg, T* srcAddr) {
  using namespace belay::reg;
  set_bits(dstReg, load<Lane<U>, kLanes<U>>("Load", srcAddr, 1));
}

template <class T = DefaultType, class U>
BELAY_API void Store(T* dstAddr, U& srcReg, uint32_t count = belay::reg::kLanes<U>) {
  belay::reg::store_first("Store", dstAddr, belay::reg::bits(srcReg), count * sizeof(T));
}

// Bytes are gathered into, and scattered from, the low halves of 16-bit lanes.
#define BELAY_REG_INDEXED(Gather, GatherB, Scatter)                                                   \
  template <class T0 = DefaultType, class T1, class T2 = DefaultType, class T3, class T4>             \
  BELAY_API void Gather(T3& dstReg, T1* baseAddr, T4& index, MaskReg& mask) {                         \
    using namespace belay::reg;                                                                       \
    constexpr int N = kLanes<T3> < 128 ? kLanes<T3> : 128;                                            \
    const auto offsets = offsets_from<N, sizeof(T1)>(index);                                          \
    const auto found =                                                                                \
        gather<Unsigned<sizeof(T1)>, sizeof(T1)>(#Gather, baseAddr, offsets, active<N>(mask));        \
    set_bits(dstReg, cast_to<Unsigned<sizeof(T3) / N>>(found));                                       \
  }                                                                                                   \
  template <class T = DefaultType, class U, class S>                                                  \
  BELAY_API void GatherB(U& dstReg, T* baseAddr, S& index, MaskReg& mask) {                           \
    using namespace belay::reg;                                                                       \
    const auto on = cast_to<bool>(slice<0, 8, 4>(mask.flags));                                        \
    set_bits(dstReg,                                                                                  \
             gather<Lane<U>, belay::kBlockBytes>(#GatherB, baseAddr, offsets_from<8, 1>(index), on)); \
  }                                                                                                   \
  template <class T = DefaultType, class U = DefaultType, class S, class V>                           \
  BELAY_API void Scatter(T* baseAddr, S& srcReg, V& index, MaskReg& mask) {                           \
    using namespace belay::reg;                                                                       \
    constexpr int N = kLanes<S> < 128 ? kLanes<S> : 128;                                              \
    const auto lanes = pick<kLanes<S> / N, 0>(bits(srcReg));                                          \
    scatter(#Scatter, baseAddr, lanes, offsets_from<N, sizeof(Lane<S>)>(index), active<N>(mask));     \
  }
BELAY_REG_INDEXED(Gather, GatherB, Scatter)
BELAY_REG_INDEXED(DataCopyGather, DataCopyGatherB, DataCopyScatter)

// Loads and stores run in order here.
template <MemType src, MemType dst>
BELAY_API void LocalMemBar() {}

}  // namespace AscendC::Reg
