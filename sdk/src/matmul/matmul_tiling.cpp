#include "adv_api/matmul/matmul_tiling.h"

#include <algorithm>
#include <tuple>

#include "belay/device/chip.h"
#include "belay/support/arithmetic.h"

namespace matmul_tiling {
namespace {

using platform_ascendc::CoreMemType;

// 0 for a type that no Matmul takes.
int32_t bits_of(DataType type) {
  switch (type) {
    case DataType::DT_INT4:
    case DataType::DT_FLOAT4_E1M2:
    case DataType::DT_FLOAT4_E2M1:
      return 4;
    case DataType::DT_INT8:
    case DataType::DT_UINT8:
    case DataType::DT_HIFLOAT8:
    case DataType::DT_FLOAT8_E4M3FN:
    case DataType::DT_FLOAT8_E5M2:
      return 8;
    case DataType::DT_FLOAT16:
    case DataType::DT_BF16:
    case DataType::DT_BFLOAT16:
      return 16;
    case DataType::DT_FLOAT:
    case DataType::DT_INT32:
      return 32;
    default:
      return 0;
  }
}

int32_t describe(belay::MatmulRequest::Operand& operand, TPosition position, CubeFormat format, DataType type,
                 bool is_transposed) {
  operand.bits = bits_of(type);
  operand.is_transposed = is_transposed != (format == CubeFormat::COLUMN_MAJOR);
  operand.is_in_ub = TPosition::VECIN <= position && position <= TPosition::VECCALC;
  return operand.bits > 0 ? 0 : -1;
}

PlatformInfo info_of(const platform_ascendc::PlatformAscendC& platform) {
  PlatformInfo info{platform.GetSocVersion()};
  platform.GetCoreMemSize(CoreMemType::L1, info.l1Size);
  platform.GetCoreMemSize(CoreMemType::L0_C, info.l0CSize);
  platform.GetCoreMemSize(CoreMemType::UB, info.ubSize);
  platform.GetCoreMemSize(CoreMemType::L0_A, info.l0ASize);
  platform.GetCoreMemSize(CoreMemType::L0_B, info.l0BSize);
  return info;
}

}  // namespace

MatmulApiTilingBase::MatmulApiTilingBase()
    : MatmulApiTilingBase(PlatformInfo{platform_ascendc::SocVersion::ASCEND910B}) {}

MatmulApiTilingBase::MatmulApiTilingBase(const platform_ascendc::PlatformAscendC& platform)
    : MatmulApiTilingBase(info_of(platform)) {}

MatmulApiTilingBase::MatmulApiTilingBase(const PlatformInfo& platform) {
  using belay::Space;
  const bool is_950 = platform.socVersion == platform_ascendc::SocVersion::ASCEND950;
  const belay::Chip& chip = belay::default_chip(is_950 ? belay::Arch::Dav3510 : belay::Arch::Dav2201);
  const auto size = [&](uint64_t given, Space space) { return given > 0 ? given : chip.bytes_in(space); };
  request_.l1_bytes = size(platform.l1Size, Space::L1);
  request_.l0a_bytes = size(platform.l0ASize, Space::L0A);
  request_.l0b_bytes = size(platform.l0BSize, Space::L0B);
  request_.l0c_bytes = size(platform.l0CSize, Space::L0C);
  request_.ub_bytes = size(platform.ubSize, Space::UB);
  request_.bias_table_bytes = chip.bytes_in(Space::BiasTable);
}

int32_t MatmulApiTilingBase::SetAType(TPosition pos, CubeFormat type, DataType dataType, bool isTrans) {
  return describe(request_.a, pos, type, dataType, isTrans);
}

int32_t MatmulApiTilingBase::SetBType(TPosition pos, CubeFormat type, DataType dataType, bool isTrans) {
  return describe(request_.b, pos, type, dataType, isTrans);
}

int32_t MatmulApiTilingBase::SetCType(TPosition pos, CubeFormat type, DataType dataType) {
  return describe(request_.c, pos, type, dataType, false);
}

int32_t MatmulApiTilingBase::SetBiasType(TPosition pos, CubeFormat type, DataType dataType) {
  return describe(request_.bias, pos, type, dataType, false);
}

int32_t MatmulApiTilingBase::SetBufferSpace(int32_t l1Size, int32_t l0CSize, int32_t ubSize, int32_t btSize) {
  if (std::min({l1Size, l0CSize, ubSize, btSize}) < -1) return -1;
  if (l1Size != -1) request_.l1_bytes = l1Size;
  if (l0CSize != -1) request_.l0c_bytes = l0CSize;
  if (ubSize != -1) request_.ub_bytes = ubSize;
  if (btSize != -1) request_.bias_table_bytes = btSize;
  return 0;
}

int32_t MatmulApiTilingBase::SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
  belay::CubeTiling& t = tiling_;
  std::tie(t.ALayoutInfoB, t.ALayoutInfoS, t.ALayoutInfoN, t.ALayoutInfoG, t.ALayoutInfoD) =
      std::tie(b, s, n, g, d);
  return 0;
}

int32_t MatmulApiTilingBase::SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
  belay::CubeTiling& t = tiling_;
  std::tie(t.BLayoutInfoB, t.BLayoutInfoS, t.BLayoutInfoN, t.BLayoutInfoG, t.BLayoutInfoD) =
      std::tie(b, s, n, g, d);
  return 0;
}

int32_t MatmulApiTilingBase::SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
  belay::CubeTiling& t = tiling_;
  std::tie(t.CLayoutInfoB, t.CLayoutInfoS1, t.CLayoutInfoN, t.CLayoutInfoG, t.CLayoutInfoS2) =
      std::tie(b, s, n, g, d);
  return 0;
}

int32_t MatmulApiTilingBase::SetBatchInfoForNormal(int32_t batchA, int32_t batchB, int32_t m, int32_t n,
                                                   int32_t k) {
  return SetALayout(batchA, m, 1, 1, k) | SetBLayout(batchB, n, 1, 1, k) |
         SetCLayout(std::max(batchA, batchB), m, 1, 1, n);
}

int32_t MultiCoreMatmulTiling::GetSingleShape(int32_t& m, int32_t& n, int32_t& k) const {
  std::tie(m, n, k) = std::tie(tiling_.singleCoreM, tiling_.singleCoreN, tiling_.singleCoreK);
  return m > 0 ? 0 : -1;
}

int32_t MultiCoreMatmulTiling::GetCoreNum(int32_t& dim, int32_t& mDim, int32_t& nDim) const {
  if (tiling_.singleCoreM <= 0) return -1;
  dim = tiling_.usedCoreNum;
  mDim = belay::ceil_div(request_.m.computed > 0 ? request_.m.computed : tiling_.M, tiling_.singleCoreM);
  nDim = belay::ceil_div(request_.n.computed > 0 ? request_.n.computed : tiling_.N, tiling_.singleCoreN);
  return 0;
}

}  // namespace matmul_tiling
