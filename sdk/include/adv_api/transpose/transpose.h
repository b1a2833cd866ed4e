// Transposes of whole tensors, and changes of format.
#pragma once

#include "adv_api/utils/rows.h"
#include "basic_api/layout.h"
#include "basic_api/transpose.h"
#include "belay/routines/arrange.h"

namespace belay {

// The tiling holds the source's extents in order. A matrix is a batch of one.
BELAY_API void transpose_by_type(const Call& call, unsigned size, const Region& dst, const Region& src,
                                 AscendC::TransposeType type,
                                 const AscendC::tiling::ConfusionTransposeTiling& tiling) {
  using Layout = Heads::Layout;
  using Type = AscendC::TransposeType;
  const uint32_t shape[] = {tiling.param0, tiling.param1, tiling.param2};
  const Heads heads{tiling.param0, tiling.param1, tiling.param2, tiling.param3};
  switch (type) {
    case Type::TRANSPOSE_NZ2ND_0213:
    case Type::TRANSPOSE_NZ2NZ_0213:
      return rearrange_heads(call, size, heads, dst, Layout::PerPosition, type == Type::TRANSPOSE_NZ2NZ_0213,
                             src, Layout::PerHead);
    case Type::TRANSPOSE_NZ2ND_012_WITH_N:
    case Type::TRANSPOSE_NZ2NZ_012_WITH_N:
      return rearrange_heads(call, size, heads, dst, Layout::PerHead,
                             type == Type::TRANSPOSE_NZ2NZ_012_WITH_N, src, Layout::Joined);
    case Type::TRANSPOSE_NZ2ND_012_WITHOUT_N:
    case Type::TRANSPOSE_NZ2NZ_012_WITHOUT_N:
      return rearrange_heads(call, size, heads, dst, Layout::Joined,
                             type == Type::TRANSPOSE_NZ2NZ_012_WITHOUT_N, src, Layout::PerHead);
    case Type::TRANSPOSE_ND2ND_ONLY:
      return transpose_matrices(call, size, dst, src, 1, shape[1], shape[2]);
    case Type::TRANSPOSE_ND2ND_021:
      return transpose_matrices(call, size, dst, src, shape[0], shape[1], shape[2]);
    case Type::TRANSPOSE_ND2ND_102:
      return permute_axes(call, size, dst, src, shape, {1, 0, 2});
    case Type::TRANSPOSE_ND2ND_210:
      return permute_axes(call, size, dst, src, shape, {2, 1, 0});
    case Type::TRANSPOSE_ND2NZ_WITH_INTLV:
      return permute_axes(call, kBlockBytes, dst, src, {1, shape[1], shape[2] * size / kBlockBytes},
                          {0, 2, 1});
    default:
      report_bad_parameter(call, "does not take this TransposeType with a ConfusionTransposeTiling");
  }
}

}  // namespace belay

namespace AscendC {

#define BELAY_TRANSPOSE(name)                                                                              \
  BELAY_ROUTINE((template <class T> BELAY_API void name),                                                  \
                (const LocalTensor<T>& dst, const LocalTensor<T>& src),                                    \
                (TransposeType type, const ConfusionTransposeTiling& tiling), {                            \
                  belay::transpose_by_type(#name, sizeof(T), belay::region_of(dst), belay::region_of(src), \
                                           type, tiling);                                                  \
                })
BELAY_TRANSPOSE(Transpose)
BELAY_TRANSPOSE(ConfusionTranspose)
#undef BELAY_TRANSPOSE

template <class T, class U>
struct TransDataParams {
  T srcLayout;
  U dstLayout;
};

BELAY_ROUTINE((template <const TransDataConfig& config, class T, class U, class S> BELAY_API void TransData),
              (const LocalTensor<T>& dst, const LocalTensor<T>& src), (const TransDataParams<U, S>& params), {
                constexpr bool kToPlain = config.dstFormat == DataFormat::NCDHW;
                constexpr DataFormat kOther = kToPlain ? config.srcFormat : config.dstFormat;
                static_assert(
                    sizeof(T) == 2 && kToPlain != (config.srcFormat == DataFormat::NCDHW) &&
                        (kOther == DataFormat::NDC1HWC0 || kOther == DataFormat::FRACTAL_Z_3D),
                    "TransData converts 16-bit elements between NCDHW and either NDC1HWC0 or FRACTAL_Z_3D");
                const auto [n, c, d, h, w] =
                    std::get<kToPlain>(std::tie(params.srcLayout, params.dstLayout)).GetShape();
                belay::convert_volume("TransData", {uint32_t(n), uint32_t(c), uint32_t(d), uint32_t(h * w)},
                                      kOther == DataFormat::FRACTAL_Z_3D, kToPlain, belay::region_of(dst),
                                      belay::region_of(src));
              })

}  // namespace AscendC
