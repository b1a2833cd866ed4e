// Carrying sums out of L0C: Fixpipe, and the DataCopy that takes its settings from registers.
#pragma once

#include "basic_api/cube_load.h"
#include "cce/quant_mode.h"

namespace AscendC {

using ::QuantMode_t;

enum class CO2Layout : uint8_t { NZ, ROW_MAJOR, COLUMN_MAJOR };

struct FixpipeConfig {
  CO2Layout format;
  bool isToUB = false;
};
inline constexpr FixpipeConfig CFG_NZ{CO2Layout::NZ};
inline constexpr FixpipeConfig CFG_ROW_MAJOR{CO2Layout::ROW_MAJOR};
inline constexpr FixpipeConfig CFG_COLUMN_MAJOR{CO2Layout::COLUMN_MAJOR};

struct FixpipeParamsV220 {
  constexpr FixpipeParamsV220() {}
  constexpr FixpipeParamsV220(uint16_t n, uint16_t m, uint16_t src_stride, uint32_t dst_stride, bool relu,
                              QuantMode_t mode = NoQuant, int64_t scale = 0, uint16_t count = 1,
                              uint16_t src_matrix_stride = 0, uint16_t dst_matrix_stride = 0,
                              uint8_t unit_flag = 0, bool splits = false)
      : nSize(n),
        mSize(m),
        srcStride(src_stride),
        dstStride(dst_stride),
        quantPre(mode),
        deqScalar(scale),
        ndNum(count),
        srcNdStride(src_matrix_stride),
        dstNdStride(dst_matrix_stride),
        reluEn(relu),
        unitFlag(unit_flag),
        isChannelSplit(splits) {}

  uint16_t nSize = 0, mSize = 0, srcStride = 0;
  uint32_t dstStride = 0;
  QuantMode_t quantPre = NoQuant;
  uint64_t deqScalar = 0;
  uint16_t ndNum = 1, srcNdStride = 0, dstNdStride = 0;
  bool reluEn = false;
  uint8_t unitFlag = 0;
  bool isChannelSplit = false;
};
using FixpipeParamsM300 = FixpipeParamsV220;
using FixpipeParamsM310 = FixpipeParamsV220;

struct DataCopyCO12DstParams {
  constexpr DataCopyCO12DstParams() {}
  constexpr DataCopyCO12DstParams(uint16_t n, uint16_t m, uint32_t dst_stride, uint16_t src_stride,
                                  QuantMode_t mode, uint8_t relu, bool splits, bool to_rows)
      : nSize(n),
        mSize(m),
        dstStride(dst_stride),
        srcStride(src_stride),
        quantPre(mode),
        reluPre(relu),
        channelSplit(splits),
        nz2ndEn(to_rows) {}

  uint8_t sid = 0;
  uint16_t nSize = 0, mSize = 0;
  uint32_t dstStride = 0;
  uint16_t srcStride = 0;
  uint8_t unitFlag = 0, clipReluPre = 0, eltWiseOp = 0;
  QuantMode_t quantPre = NoQuant;
  uint8_t reluPre = 0;
  bool channelSplit = false, nz2ndEn = false;
};

#if __NPU_ARCH__ == 3510
struct Nz2NdParams {
  uint16_t ndNum = 1, srcNdStride = 0;
  uint32_t dstNdStride = 0;
};

struct Nz2DnParams {
  uint16_t dnNum = 1, srcNzMatrixStride = 0;
  uint32_t dstDnMatrixStride = 0;
  uint16_t srcNzC0Stride = 0;
};

template <CO2Layout format>
struct TransformParams {
  using PARAMS =
      std::conditional_t<format == CO2Layout::NZ, uint8_t,
                         std::conditional_t<format == CO2Layout::ROW_MAJOR, Nz2NdParams, Nz2DnParams>>;
};

template <CO2Layout format = CO2Layout::ROW_MAJOR>
struct FixpipeParamsArch3510 {
  constexpr FixpipeParamsArch3510() {}
  constexpr FixpipeParamsArch3510(uint16_t n, uint16_t m, uint16_t src_stride, uint32_t dst_stride)
      : nSize(n), mSize(m), srcStride(src_stride), dstStride(dst_stride) {}

  uint16_t nSize = 0, mSize = 0, srcStride = 0;
  uint32_t dstStride = 0;
  QuantMode_t quantPre = NoQuant;
  uint64_t deqScalar = 0;
  bool reluEn = false;
  uint8_t unitFlag = 0, dualDstCtl = 0;
  bool subBlockId = false;
  typename TransformParams<format>::PARAMS params{};
  bool isChannelSplit = false;
};

template <CO2Layout format = CO2Layout::ROW_MAJOR>
struct FixpipeParamsC310 : FixpipeParamsArch3510<format> {
  using FixpipeParamsArch3510<format>::FixpipeParamsArch3510;
};
#endif

}  // namespace AscendC

namespace belay {

template <class Tensor>
TypedRegion typed_region_of(const Tensor& tensor) {
  return {region_of(tensor), element_type_of<typename Tensor::PrimType>};
}

constexpr Drain::Layout layout_of(AscendC::CO2Layout format, bool splits) {
  if (format == AscendC::CO2Layout::NZ) return splits ? Drain::Layout::SplitStrips : Drain::Layout::Strips;
  return format == AscendC::CO2Layout::ROW_MAJOR ? Drain::Layout::RowMajor : Drain::Layout::ColumnMajor;
}

constexpr int64_t kRowsInMatrixStride = __NPU_ARCH__ == 3510 ? 1 : kFractalRows;

// The older parameters count blocks between strips.
template <class T>
constexpr int64_t older_dst_step(bool is_strips, uint32_t stride) {
  return is_strips ? int64_t{stride} * fractal_columns(cube_type_of<T>) : stride;
}

template <class T, AscendC::CO2Layout format>
Drain drain_of(const AscendC::FixpipeParamsV220& p) {
  constexpr bool is_strips = format == AscendC::CO2Layout::NZ;
  static_assert(is_strips || format == AscendC::CO2Layout::ROW_MAJOR,
                "CFG_COLUMN_MAJOR needs FixpipeParamsArch3510");
  return {p.mSize,
          p.nSize,
          p.srcStride,
          older_dst_step<T>(is_strips, p.dstStride),
          layout_of(format, p.isChannelSplit),
          quantization_of(p.quantPre),
          p.deqScalar,
          p.reluEn,
          UnitFlag{p.unitFlag},
          is_strips ? DrainBatch{} : DrainBatch{p.ndNum, p.srcNdStride * kRowsInMatrixStride, p.dstNdStride}};
}

#if __NPU_ARCH__ == 3510
template <class T, AscendC::CO2Layout format>
Drain drain_of(const AscendC::FixpipeParamsArch3510<format>& p) {
  Drain drain{p.mSize,
              p.nSize,
              p.srcStride,
              p.dstStride,
              layout_of(format, p.isChannelSplit),
              quantization_of(p.quantPre),
              p.deqScalar,
              p.reluEn,
              UnitFlag{p.unitFlag}};
  drain.target = static_cast<Drain::Target>(p.dualDstCtl ? p.dualDstCtl + 1 : p.subBlockId);
  if constexpr (format == AscendC::CO2Layout::ROW_MAJOR) {
    drain.batch = {p.params.ndNum, p.params.srcNdStride, p.params.dstNdStride};
  } else if constexpr (format == AscendC::CO2Layout::COLUMN_MAJOR) {
    drain.batch = {p.params.dnNum, p.params.srcNzMatrixStride, p.params.dstDnMatrixStride};
    drain.src_row_step = p.params.srcNzC0Stride;
  }
  return drain;
}
#endif

template <class Dst, class U>
BELAY_API void drain_by_registers(const Dst& dst, const AscendC::LocalTensor<U>& src,
                                  const AscendC::DataCopyCO12DstParams& p) {
  const Call call("DataCopy");
  const DrainRegisters& registers = drain_registers(call);
  drain_sums(call, typed_region_of(dst), typed_region_of(src), nullptr,
             {p.mSize, p.nSize, p.srcStride, older_dst_step<typename Dst::PrimType>(!p.nz2ndEn, p.dstStride),
              layout_of(p.nz2ndEn ? AscendC::CO2Layout::ROW_MAJOR : AscendC::CO2Layout::NZ, p.channelSplit),
              quantization_of(p.quantPre), registers.scale, p.reluPre != 0, UnitFlag{p.unitFlag},
              p.nz2ndEn ? registers.batch : DrainBatch{}});
}

}  // namespace belay

namespace AscendC {

#define BELAY_FIXPIPE(Dst, Params)                                                                          \
  template <class T, class U, const FixpipeConfig& config = CFG_ROW_MAJOR>                                  \
  BELAY_API void Fixpipe(const Dst<T>& dst, const LocalTensor<U>& src, const Params& params) {              \
    belay::drain_sums("Fixpipe", belay::typed_region_of(dst), belay::typed_region_of(src), nullptr,         \
                      belay::drain_of<T, config.format>(params));                                           \
  }                                                                                                         \
  template <class T, class U, const FixpipeConfig& config = CFG_ROW_MAJOR, class S = uint64_t>              \
  BELAY_API void Fixpipe(const Dst<T>& dst, const LocalTensor<U>& src, const LocalTensor<S>& cbufWorkspace, \
                         const Params& params) {                                                            \
    static_assert(std::is_same_v<PrimT<S>, uint64_t>, "Fixpipe takes its scales as uint64_t");              \
    const belay::Region scales = belay::region_of(cbufWorkspace);                                           \
    belay::drain_sums("Fixpipe", belay::typed_region_of(dst), belay::typed_region_of(src), &scales,         \
                      belay::drain_of<T, config.format>(params));                                           \
  }
BELAY_FIXPIPE(GlobalTensor, FixpipeParamsV220)
BELAY_FIXPIPE(LocalTensor, FixpipeParamsV220)
#if __NPU_ARCH__ == 3510
BELAY_FIXPIPE(GlobalTensor, FixpipeParamsArch3510<config.format>)
BELAY_FIXPIPE(LocalTensor, FixpipeParamsArch3510<config.format>)
#endif
#undef BELAY_FIXPIPE

template <class T, class U>
BELAY_API void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<U>& src,
                        const DataCopyCO12DstParams& params) {
  belay::drain_by_registers(dst, src, params);
}

template <class T, class U>
BELAY_API void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src,
                        const DataCopyCO12DstParams& params) {
  belay::drain_by_registers(dst, src, params);
}

BELAY_API void SetFixpipeNz2ndFlag(uint16_t ndNum, uint16_t srcNdStride, Nd2NzParams::Count dstNdStride) {
  belay::drain_registers("SetFixpipeNz2ndFlag").batch = {ndNum, srcNdStride * belay::kRowsInMatrixStride,
                                                         dstNdStride};
}

BELAY_API void SetFixpipePreQuantFlag(uint64_t config) {
  belay::drain_registers("SetFixpipePreQuantFlag").scale = config;
}

template <class T, bool setRelu = false>
BELAY_API void SetFixPipeConfig(const LocalTensor<T>& preData, bool isUnitFlag = false) {
  static_assert(!setRelu, "SetFixPipeConfig sets only the scales");
  const belay::Call call("SetFixPipeConfig");
  belay::drain_registers(call).column_scales = preData.GetBufferAddr().bufferAddr;
  if (isUnitFlag) belay::clear_unit_flags(call);
}

template <class T>
BELAY_API void SetFixPipeConfig(const LocalTensor<T>& /*reluPre*/, const LocalTensor<T>& quantPre,
                                bool isUnitFlag = false) {
  SetFixPipeConfig(quantPre, isUnitFlag);
}

// Two of the vendor's inner functions, which operators call too.
template <class T>
BELAY_API void SetFixPipeConfigImpl(const LocalTensor<T>& preData, bool isUnitFlag = false) {
  SetFixPipeConfig(preData, isUnitFlag);
}
#if __NPU_ARCH__ == 2201
BELAY_API void SetNdParaImpl(uint64_t config) { set_nd_para(config); }
#endif

}  // namespace AscendC
