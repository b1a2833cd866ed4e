// The 950's cube parameters packed as its instructions take them. Each form unpacks, and calls the plain one.
#pragma once

#include "basic_api/mmad.h"

namespace belay {

// The low `bits` bits from `first` on.
constexpr uint64_t bit_field(uint64_t word, int first, int bits) {
  return word >> first & (~uint64_t{0} >> (64 - bits));
}

constexpr void set_bit_field(uint64_t& word, int first, int bits, uint64_t value) {
  word ^= (bit_field(word, first, bits) ^ bit_field(value, 0, bits)) << first;
}

}  // namespace belay

// A field list has rows of X(accessor, member of the plain struct, word, first bit, bits).
#define BELAY_ACCESSORS(Name, member, word, first, bits)                                       \
  constexpr void Set##Name(uint64_t value) { belay::set_bit_field(word, first, bits, value); } \
  constexpr uint32_t Get##Name() const { return belay::bit_field(word, first, bits); }
#define BELAY_PACK(Name, member, ...) Set##Name(plain.member);
#define BELAY_UNPACK(Name, member, ...) plain.member = Get##Name();
#define BELAY_WORD(index)                                                    \
  uint64_t config##index = 0;                                                \
  constexpr void SetConfig##index(uint64_t value) { config##index = value; } \
  constexpr uint64_t GetConfig##index() const { return config##index; }

// clang-format off
#define BELAY_LOAD_2D_FIELDS(X)                      \
  X(MStartPosition, mStartPosition, config0, 0, 16)  \
  X(KStartPosition, kStartPosition, config0, 16, 16) \
  X(MStep, mStep, config0, 32, 8)                    \
  X(KStep, kStep, config0, 40, 8)                    \
  X(SrcStride, srcStride, config1, 0, 16)            \
  X(DstStride, dstStride, config1, 16, 16)           \
  X(IfTranspose, ifTranspose, ifTranspose, 0, 1)

#define BELAY_LOAD_3D_FIELDS(X)                       \
  X(KExtension, kExtension, config0, 0, 16)           \
  X(MExtension, mExtension, config0, 16, 16)          \
  X(KStartPt, kStartPt, config0, 32, 16)              \
  X(MStartPt, mStartPt, config0, 48, 16)              \
  X(StrideW, strideW, config1, 0, 6)                  \
  X(StrideH, strideH, config1, 6, 6)                  \
  X(FilterW, filterW, config1, 12, 8)                 \
  X(FilterH, filterH, config1, 20, 8)                 \
  X(DilationFilterW, dilationFilterW, config1, 28, 8) \
  X(DilationFilterH, dilationFilterH, config1, 36, 8) \
  X(FilterSizeW, filterSizeW, config1, 44, 1)         \
  X(FilterSizeH, filterSizeH, config1, 45, 1)         \
  X(Transpose, enTranspose, config1, 46, 1)           \
  X(FmatrixCtrl, fMatrixCtrl, config1, 47, 1)         \
  X(ChannelSize, channelSize, config1, 48, 16)

// The reference gives the order of these and not their places. Those after n are a guess.
#define BELAY_MMAD_FIELDS(X)                      \
  X(M, m, config0, 0, 12)                         \
  X(K, k, config0, 12, 12)                        \
  X(N, n, config0, 24, 12)                        \
  X(UnitFlag, unitFlag, config0, 55, 2)           \
  X(DisableGemv, disableGemv, config0, 61, 1)     \
  X(CmatrixSource, cmatrixSource, config0, 62, 1) \
  X(CmatrixInitVal, cmatrixInitVal, config0, 63, 1)

// The reference lists the height first. The register, as the C API describes it, agrees.
#define BELAY_IMAGE_FIELDS(X) \
  X(L1H, l1H, config0, 0, 16) \
  X(L1W, l1W, config0, 16, 16)
// clang-format on

namespace AscendC {

struct Load2DBitModeParam {
  constexpr Load2DBitModeParam() {}
  constexpr Load2DBitModeParam(const LoadData2DParamsV2& plain){BELAY_LOAD_2D_FIELDS(BELAY_PACK)}

  BELAY_WORD(0) BELAY_WORD(1) uint64_t ifTranspose = 0;
  BELAY_LOAD_2D_FIELDS(BELAY_ACCESSORS)
};

struct Load3DBitModeParam {
  constexpr Load3DBitModeParam() {}
  template <class T>
  constexpr Load3DBitModeParam(const LoadData3DParamsV2<T>& plain){BELAY_LOAD_3D_FIELDS(BELAY_PACK)}

  BELAY_WORD(0) BELAY_WORD(1) BELAY_LOAD_3D_FIELDS(BELAY_ACCESSORS)
};

struct SetFMatrixBitModeParams {
  constexpr SetFMatrixBitModeParams() {}
  template <class T>
  constexpr SetFMatrixBitModeParams(const LoadData3DParamsV2<T>& plain) {
    BELAY_IMAGE_FIELDS(BELAY_PACK)
    SetPadList(plain.padList);
  }

  BELAY_WORD(0)
  BELAY_IMAGE_FIELDS(BELAY_ACCESSORS)
  constexpr void SetPadList(const uint8_t padList[PAD_SIZE]) {
    for (int i = 0; i < PAD_SIZE; ++i) belay::set_bit_field(config0, 32 + 8 * i, 8, padList[i]);
  }
};

struct MmadBitModeParams {
  constexpr MmadBitModeParams(const MmadParams& plain = {}) { BELAY_MMAD_FIELDS(BELAY_PACK) }
  constexpr operator MmadParams() const {
    MmadParams plain;
    BELAY_MMAD_FIELDS(BELAY_UNPACK)
    return plain;
  }

  BELAY_WORD(0)
  BELAY_MMAD_FIELDS(BELAY_ACCESSORS)
};

template <TPosition Dst, TPosition Src, class T>
BELAY_API void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                        const Load2DBitModeParam& params) {
  LoadData2DParamsV2 plain;
#define BELAY_READ(Name, member, ...) plain.member = params.Get##Name();
  BELAY_LOAD_2D_FIELDS(BELAY_READ)
  plain.srcStride = static_cast<int16_t>(plain.srcStride);
  LoadData(dst, src, plain);
}

// The image, its padding and the distance between strips are those that were last set.
template <TPosition Dst, TPosition Src, class T>
BELAY_API void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                        const Load3DBitModeParam& params) {
  LoadData3DParamsV2<PrimT<T>> plain;
  BELAY_LOAD_3D_FIELDS(BELAY_READ)
#undef BELAY_READ
  belay::unfold("LoadData", dst, src, plain, {false, false}, true);
}

BELAY_API void SetFmatrix(const SetFMatrixBitModeParams& params, const FmatrixMode& mode) {
  belay::set_image("SetFmatrix", mode == FmatrixMode::FMATRIX_RIGHT,
                   __builtin_bit_cast(belay::Image, params.config0));
}

}  // namespace AscendC

#undef BELAY_ACCESSORS
#undef BELAY_PACK
#undef BELAY_UNPACK
#undef BELAY_WORD
#undef BELAY_LOAD_2D_FIELDS
#undef BELAY_LOAD_3D_FIELDS
#undef BELAY_MMAD_FIELDS
#undef BELAY_IMAGE_FIELDS
