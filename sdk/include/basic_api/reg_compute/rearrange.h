#pragma once

// Reductions, and other instructions that move elements between lanes.

#include "basic_api/reg_compute/types.h"

namespace belay::reg {

constexpr Op op_of(AscendC::Reg::ReduceType type) {
  return type == AscendC::Reg::ReduceType::SUM   ? Op::Add
         : type == AscendC::Reg::ReduceType::MAX ? Op::Max
                                                 : Op::Min;
}

}  // namespace belay::reg

namespace AscendC::Reg {

// The result is in lane 0. For an extreme, lane 1 has the bits of its index.
template <ReduceType type = ReduceType::SUM, class T = DefaultType, class U = DefaultType,
          MaskMergeMode mode = MaskMergeMode::ZEROING, class S, class V>
BELAY_API void Reduce(S& dstReg, V srcReg, MaskReg mask) {
  BELAY_REG_TAKES(Reduce, V, kWideIntegers | kFloats);
  Bits<S> result = reduced<op_of(type), 1, S>(srcReg, mask);
  if constexpr (type != ReduceType::SUM) result[1] = first_index_of(result[0], srcReg, mask);
  set_bits(dstReg, result);
}

template <ReduceType type = ReduceType::SUM, class T = DefaultType,
          MaskMergeMode mode = MaskMergeMode::ZEROING, class S, class V>
BELAY_API void ReduceDataBlock(S& dstReg, V srcReg, MaskReg mask) {
  BELAY_REG_TAKES(ReduceDataBlock, V, kInt16s | kInt32s | kFloats);
  set_bits(dstReg, reduced<op_of(type), belay::kBlocksPerRepeat, S>(srcReg, mask));
}

template <PairReduce type = PairReduce::SUM, class T = DefaultType,
          MaskMergeMode mode = MaskMergeMode::ZEROING, class U>
BELAY_API void PairReduceElem(U& dstReg, U srcReg, MaskReg mask) {
  BELAY_REG_TAKES(PairReduceElem, U, kFloats);
  set_bits(dstReg, reduced<belay::Op::Add, kLanes<U> / 2, U>(srcReg, mask));
}

#define BELAY_REG_OLDER_REDUCTION(Name, Current, type)                                            \
  template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class S, class V> \
  BELAY_API void Name(S& dstReg, V srcReg, MaskReg mask) {                                        \
    Current<type>(dstReg, srcReg, mask);                                                          \
  }
BELAY_REG_OLDER_REDUCTION(ReduceMax, Reduce, ReduceType::MAX)
BELAY_REG_OLDER_REDUCTION(ReduceMin, Reduce, ReduceType::MIN)
BELAY_REG_OLDER_REDUCTION(ReduceSumWithDataBlock, ReduceDataBlock, ReduceType::SUM)
BELAY_REG_OLDER_REDUCTION(ReduceMaxWithDataBlock, ReduceDataBlock, ReduceType::MAX)
BELAY_REG_OLDER_REDUCTION(ReduceMinWithDataBlock, ReduceDataBlock, ReduceType::MIN)
BELAY_REG_OLDER_REDUCTION(PairReduceSum, PairReduceElem, PairReduce::SUM)

template <class T = DefaultType, class U = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class S,
          class V>
BELAY_API void ReduceSum(S& dstReg, V srcReg, MaskReg mask) {
  Reduce<ReduceType::SUM>(dstReg, srcReg, mask);
}

template <class T = DefaultType, class U, class = typename U::ActualT>
BELAY_API void Interleave(U& dstReg0, U& dstReg1, U& srcReg0, U& srcReg1) {
  using namespace belay::reg;
  set_both(dstReg0, dstReg1, interleaved(bits(srcReg0), bits(srcReg1)));
}

template <class T = DefaultType, class U, class = typename U::ActualT>
BELAY_API void DeInterleave(U& dstReg0, U& dstReg1, U& srcReg0, U& srcReg1) {
  using namespace belay::reg;
  set_both(dstReg0, dstReg1, deinterleaved(bits(srcReg0), bits(srcReg1)));
}

template <class T = DefaultType, class U = DefaultType, HighLowPart part = HighLowPart::LOWEST, class S,
          class V, class = typename S::ActualT>
BELAY_API void Pack(S& dstReg, V& srcReg) {
  BELAY_REG_TAKES(Pack, V, kWideIntegers);
  static_assert(2 * sizeof(Lane<S>) == sizeof(Lane<V>), "Reg::Pack halves the width of elements");
  set_bits(dstReg, resized<kLanes<S>>(in_half<part == HighLowPart::HIGHEST>(cast_to<Lane<S>>(bits(srcReg)))));
}

template <class T = DefaultType, class U = DefaultType, HighLowPart part = HighLowPart::LOWEST, class S,
          class V, class = typename S::ActualT>
BELAY_API void UnPack(S& dstReg, V& srcReg) {
  BELAY_REG_TAKES(UnPack, V, kIntegers);
  static_assert(sizeof(Lane<S>) == 2 * sizeof(Lane<V>), "Reg::UnPack doubles the width of elements");
  const auto chosen = slice<part == HighLowPart::HIGHEST ? kLanes<S> : 0, kLanes<S>>(bits(srcReg));
  set_bits(dstReg, cast_to<Lane<S>>(numbers<Element<V>>(chosen)));
}

#define BELAY_REG_SQUEEZE(Name)                                                                           \
  template <class T = DefaultType, GatherMaskMode store = GatherMaskMode::NO_STORE_REG, class U>          \
  BELAY_API void Name(U& dstReg, U& srcReg, MaskReg& mask) {                                              \
    BELAY_REG_TAKES(Name, U, kShortIntegers | kFloats);                                                   \
    Bits<U> in = bits(srcReg), out{};                                                                     \
    const uint32_t bytes = squeeze_lanes(&out, &in, sizeof(Lane<U>), lane_mask(active<kLanes<U>>(mask))); \
    if (store == GatherMaskMode::STORE_REG) vector_unit().squeezed_bytes = bytes;                         \
    set_bits(dstReg, out);                                                                                \
  }
BELAY_REG_SQUEEZE(Squeeze)
BELAY_REG_SQUEEZE(GatherMask)

template <class T = DefaultType, class U>
BELAY_API void Unsqueeze(U& dstReg, MaskReg& mask) {
  BELAY_REG_TAKES(Unsqueeze, U, kShortIntegers);
  set_bits(dstReg, ranks<Lane<U>>(active<kLanes<U>>(mask)));
}

template <class T = DefaultType, class U>
BELAY_API void PrefixSum(U& dstReg, MaskReg& mask) {
  Unsqueeze(dstReg, mask);
}

template <class T = DefaultType, class U = DefaultType, class S, class V>
BELAY_API void Gather(S& dstReg, S& srcReg, V& indexReg) {
  using namespace belay::reg;
  static_assert(sizeof(Lane<S>) == sizeof(Lane<V>) && sizeof(Lane<S>) <= 4,
                "Reg::Gather takes elements and indices of one width, up to 32 bits");
  set_bits(dstReg, permuted(bits(srcReg), bits(indexReg)));
}

template <class T = DefaultType, class U = DefaultType, HistogramsBinType mode, HistogramsType type, class S,
          class V>
BELAY_API void Histograms(V& dstReg, S& srcReg, MaskReg& mask) {
  BELAY_REG_TAKES(Histograms, S, of<uint8_t>);
  Vec<uint16_t, 128> counters = bits(dstReg);
  const Bits<S> in = bits(srcReg);
  count_bytes(&counters, &in, lane_mask(active<kLanes<S>>(mask)), mode == HistogramsBinType::BIN1 ? 128 : 0,
              type == HistogramsType::ACCUMULATE);
  set_bits(dstReg, counters);
}

}  // namespace AscendC::Reg
