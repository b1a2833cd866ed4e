// The C API's loads and stores of registers. An offset counts elements, or bytes for a mask.
#pragma once

#include "c_api/register_compute.h"

using addr_reg = vector_address;
using iter_reg = vector_address;
using vector_load_unalign = vector_align;
using vector_store_unalign = vector_align;

namespace belay::reg {

// Of the loops around a call, the innermost first. The compiler adds this argument.
template <size_t N>
struct LoopIndices {
  uint32_t values[N + 1];
};
template <class... Index>
constexpr LoopIndices<sizeof...(Index)> loop_indices(Index... indices) {
  return {{static_cast<uint32_t>(indices)...}};
}

}  // namespace belay::reg

#define BELAY_C_ADDRESS_REGISTER(name, bytes)                                                             \
  template <size_t N, class... Stride>                                                                    \
  constexpr addr_reg name(belay::reg::LoopIndices<N> loops, Stride... strides) {                          \
    static_assert(1 <= sizeof...(Stride) && sizeof...(Stride) <= 4, #name " takes one to four offsets");  \
    static_assert(sizeof...(Stride) <= N,                                                                 \
                  #name " needs, for each offset, a loop around it of the form for (T i = 0; ...; ++i)"); \
    uint32_t elements = 0, loop = 0;                                                                      \
    ((elements += loops.values[loop++] * static_cast<uint32_t>(strides)), ...);                           \
    return {static_cast<int32_t>(elements * bytes)};                                                      \
  }
BELAY_C_ADDRESS_REGISTER(asc_update_addr_reg_b8, 1)
BELAY_C_ADDRESS_REGISTER(asc_update_addr_reg_b16, 2)
BELAY_C_ADDRESS_REGISTER(asc_update_addr_reg_b32, 4)
BELAY_C_ADDRESS_REGISTER(asc_create_iter_reg_b8, 1)
BELAY_C_ADDRESS_REGISTER(asc_create_iter_reg_b16, 2)
BELAY_C_ADDRESS_REGISTER(asc_create_iter_reg_b32, 4)

namespace belay::reg {

template <class R, class T>
BELAY_API T* displaced(T* pointer, int32_t offset) {
  return offset_by(pointer, offset * (std::is_same_v<R, Mask> ? 1 : kSizeOf<T>));
}
template <class R, class T>
BELAY_API T* displaced(T* pointer, Offset offset) {
  return offset_by(pointer, offset.bytes);
}

// `bytes` is 0 for the size of the register's elements.
template <Arrangement arrangement, int bytes, class R>
BELAY_API void load_arranged(const char* api, R& r, const volatile void* address) {
  if constexpr (std::is_same_v<R, Mask>) {
    using Dist = AscendC::Reg::MaskDist;
    r = load_mask<arrangement == Arrangement::Plain   ? Dist::DIST_NORM
                  : arrangement == Arrangement::Twice ? Dist::DIST_US
                                                      : Dist::DIST_DS>(api, address);
  } else {
    load_register<LoadLayout(layout_code(arrangement, bytes ? bytes : sizeof(Lane<R>)))>(api, r, address);
  }
}

template <Arrangement arrangement, class R>
constexpr auto kStoreLayout = StoreLayout(layout_code(arrangement, sizeof(Lane<R>)));

}  // namespace belay::reg

#define BELAY_C_LOAD_AS(name, postupdate, arrangement, bytes)               \
  template <class R, class T, class Offset = int32_t>                       \
  BELAY_API void name(R& dst, T* src, Offset offset = 0) {                  \
    belay::reg::load_arranged<belay::reg::Arrangement::arrangement, bytes>( \
        #name, dst, belay::reg::displaced<R>(src, offset));                 \
  }                                                                         \
  template <class R, class T>                                               \
  BELAY_API void postupdate(R& dst, T*& src, int32_t offset) {              \
    name(dst, std::exchange(src, belay::reg::displaced<R>(src, offset)));   \
  }
#define BELAY_C_LOAD(name, ...) BELAY_C_LOAD_AS(name, name##_postupdate, __VA_ARGS__)
#define BELAY_C_OLDER_LOAD(name, version, ...) \
  BELAY_C_LOAD_AS(name##version, name##_postupdate##version, __VA_ARGS__)

BELAY_C_LOAD(asc_loadalign, Plain, 0)
BELAY_C_LOAD(asc_loadalign_upsample, Twice, 0)
BELAY_C_LOAD(asc_loadalign_downsample, EveryOther, 0)
BELAY_C_LOAD(asc_loadalign_unpack, Halves, 0)
BELAY_C_LOAD(asc_loadalign_unpack4, Quarters, 0)
BELAY_C_LOAD(asc_loadalign_brc_elem, Broadcast, 0)
BELAY_C_LOAD(asc_loadalign_brc_datablock, Broadcast, belay::kBlockBytes)
BELAY_C_LOAD(asc_loadalign_brc_elem2datablock, Blocks, 0)
BELAY_C_LOAD(asc_loadalign_brc, Broadcast, 0)
BELAY_C_OLDER_LOAD(asc_loadalign_brc, _v2, Broadcast, belay::kBlockBytes)
BELAY_C_OLDER_LOAD(asc_loadalign_brc, _v3, Blocks, 0)
BELAY_C_OLDER_LOAD(asc_loadalign_unpack, _v2, Quarters, 0)

template <class R, class T, class Offset = int32_t>
BELAY_API void asc_loadalign_deintlv(R& dst0, R& dst1, T* src, Offset offset = 0) {
  using namespace belay::reg;
  load_registers<LoadLayout(layout_code(Arrangement::Interleaved, sizeof(T)))>(
      "asc_loadalign_deintlv", dst0, dst1, displaced<R>(src, offset));
}
template <class R, class T>
BELAY_API void asc_loadalign_deintlv_postupdate(R& dst0, R& dst1, T*& src, int32_t offset) {
  asc_loadalign_deintlv(dst0, dst1, std::exchange(src, src + offset));
}

#define BELAY_C_STORE_AS(name, postupdate, arrangement)                                                     \
  template <class T, class R, class Offset>                                                                 \
  BELAY_API void name(T* dst, const R& src, Offset offset, const vector_bool& mask) {                       \
    using namespace belay::reg;                                                                             \
    store_register<kStoreLayout<Arrangement::arrangement, R>>(#name, displaced<R>(dst, offset), src, mask); \
  }                                                                                                         \
  template <class T, class R>                                                                               \
  BELAY_API void name(T* dst, const R& src, const vector_bool& mask) {                                      \
    name(dst, src, 0, mask);                                                                                \
  }                                                                                                         \
  template <class T, class R>                                                                               \
  BELAY_API void postupdate(T*& dst, const R& src, int32_t offset, const vector_bool& mask) {               \
    name(std::exchange(dst, dst + offset), src, mask);                                                      \
  }
#define BELAY_C_STORE(name, arrangement) BELAY_C_STORE_AS(name, name##_postupdate, arrangement)
BELAY_C_STORE(asc_storealign, Plain)
BELAY_C_STORE(asc_storealign_pack, Halves)
BELAY_C_STORE(asc_storealign_pack_quarter, Quarters)
BELAY_C_STORE_AS(asc_storealign_pack_v2, asc_storealign_pack_postupdate_v2, Quarters)

#define BELAY_C_MASK_STORE(name, dist)                                                \
  template <class T, class Offset = int32_t>                                          \
  BELAY_API void name(T* dst, const vector_bool& src, Offset offset = 0) {            \
    belay::reg::store_mask<AscendC::Reg::MaskDist::dist>(                             \
        #name, belay::reg::displaced<vector_bool>(dst, offset), src);                 \
  }                                                                                   \
  template <class T>                                                                  \
  BELAY_API void name##_postupdate(T*& dst, const vector_bool& src, int32_t offset) { \
    name(std::exchange(dst, belay::reg::offset_by(dst, offset)), src);                \
  }
BELAY_C_MASK_STORE(asc_storealign, DIST_NORM)
BELAY_C_MASK_STORE(asc_storealign_pack, DIST_PACK)

template <class T, class R, class Offset = int32_t>
BELAY_API void asc_storealign_1st(T* dst, const R& src, Offset offset = 0) {
  using namespace belay::reg;
  store_register<kStoreLayout<Arrangement::First, R>>("asc_storealign_1st", displaced<R>(dst, offset), src,
                                                      {});
}
template <class T, class R>
BELAY_API void asc_storealign_1st_postupdate(T*& dst, const R& src, int32_t offset) {
  asc_storealign_1st(std::exchange(dst, dst + offset), src);
}

template <class T, class R, class Offset = int32_t>
BELAY_API void asc_storealign_intlv(T* dst, const R& src0, const R& src1, Offset offset = 0) {
  using namespace belay::reg;
  store_registers<kStoreLayout<Arrangement::Interleaved, R>>("asc_storealign_intlv",
                                                             displaced<R>(dst, offset), src0, src1);
}

#define BELAY_C_STRIDED(suffix, mode, Pointer)                                                               \
  template <class R, class T>                                                                                \
  BELAY_API void asc_loadalign##suffix(R& dst, Pointer src, uint16_t block_stride, uint16_t repeat_stride,   \
                                       const vector_bool& mask) {                                            \
    using namespace belay::reg;                                                                              \
    load_strided("asc_loadalign" #suffix, dst,                                                               \
                 stepped_by_blocks<AscendC::Reg::PostLiteral::mode>(src, repeat_stride), block_stride,       \
                 mask);                                                                                      \
  }                                                                                                          \
  template <class R, class T>                                                                                \
  BELAY_API void asc_storealign##suffix(Pointer dst, const R& src, uint16_t block_stride,                    \
                                        uint16_t repeat_stride, const vector_bool& mask) {                   \
    using namespace belay::reg;                                                                              \
    store_strided("asc_storealign" #suffix,                                                                  \
                  stepped_by_blocks<AscendC::Reg::PostLiteral::mode>(dst, repeat_stride), src, block_stride, \
                  mask);                                                                                     \
  }
BELAY_C_STRIDED(, POST_MODE_NORMAL, T*)
BELAY_C_STRIDED(_postupdate, POST_MODE_UPDATE, T*&)

BELAY_C_REG(asc_load, Load)
BELAY_C_REG(asc_store, Store)
BELAY_C_REG(asc_loadunalign_pre, LoadUnAlignPre)
BELAY_C_REG(asc_loadunalign, LoadUnAlign)
BELAY_C_REG(asc_loadunalign_postupdate, LoadUnAlign)
BELAY_C_REG(asc_gather, Gather)
BELAY_C_REG(asc_gather_datablock, GatherB)
BELAY_C_REG(asc_scatter, Scatter)

template <class R, class T, class Index>
BELAY_API void asc_gather_datablock(R& dst, T* src, Index index) {
  asc_gather_datablock(dst, src, index, pset_b32(PAT_ALL));
}

template <class T, class R>
BELAY_API void asc_storeunalign(T* dst, vector_store_unalign& carry, R src, uint32_t count) {
  AscendC::Reg::StoreUnAlign(dst, src, carry, count);
}
template <class Pointer, class R, class... Count>
BELAY_API void asc_storeunalign_postupdate(Pointer&& dst, vector_store_unalign& carry, R src,
                                           Count... count) {
  AscendC::Reg::StoreUnAlign(dst, src, carry, count...);
}
template <class T, class... Offset>
BELAY_API void asc_storeunalign_post(T* dst, vector_store_unalign& carry, Offset...) {
  AscendC::Reg::StoreUnAlignPost(dst, carry);
}
BELAY_C_REG(asc_storeunalign_post_postupdate, StoreUnAlignPost)

inline void asc_mem_bar(MEM_TYPE) {}
