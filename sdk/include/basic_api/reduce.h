#pragma once

#include "basic_api/tensor.h"
#include "belay/instructions/reduce.h"

namespace AscendC {

enum class ReduceType { SUM, MAX, MIN };
enum class ReduceOrder { ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };

}  // namespace AscendC

namespace belay {

template <class T>
constexpr bool is_reducible =
    is_one_of<T, half, float> ||
    (__NPU_ARCH__ == 3510 && is_one_of<T, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t>);

template <AscendC::ReduceType kind, ReducedGroup group, class T, class U>
BELAY_API void reduce_each_group(const Call& call, const AscendC::LocalTensor<T>& dst,
                                 const AscendC::LocalTensor<U>& src, const Coverage& coverage,
                                 int32_t dst_stride, int32_t block_stride, int32_t repeat_stride,
                                 AscendC::ReduceOrder order = AscendC::ReduceOrder::ORDER_ONLY_VALUE) {
  using To = AscendC::PrimT<T>;
  using From = AscendC::PrimT<U>;
  constexpr bool kIsSum = kind == AscendC::ReduceType::SUM;
  static_assert(
      group == ReducedGroup::Repeat ? is_reducible<From> && sizeof(From) <= 4 : is_one_of<From, half, float>,
      "This reduction does not take this type on this chip");
  static_assert(kIsSum && is_one_of<From, int16_t, uint16_t> ? sizeof(To) == 4 : std::is_same_v<To, From>,
                "A reduction keeps its type, except that sums of 16-bit integers have 32 bits");
  static_assert(kIsSum || group != ReducedGroup::Pair, "Pairs can only be summed");
  reduce_each_group(call,
                    {Reduction(kind), group, kIsSum ? ReducedOutput::Value : ReducedOutput(order),
                     element_type_of<To>, element_type_of<From>, dst_stride, block_stride, repeat_stride},
                    region_of(dst), region_of(src), coverage);
}

template <class T>
BELAY_API void reduce_whole(const Call& call, Reduction reduction, const AscendC::LocalTensor<T>& dst,
                            const AscendC::LocalTensor<T>& src, const AscendC::LocalTensor<T>& scratch,
                            const Coverage& coverage, bool with_index = false, int32_t repeat_stride = 8) {
  static_assert(is_reducible<AscendC::PrimT<T>>,
                "ReduceSum, ReduceMax and ReduceMin do not take this type on this chip");
  reduce_whole(call, {reduction, element_type_of<AscendC::PrimT<T>>, with_index, repeat_stride},
               region_of(dst), region_of(src), region_of(scratch), coverage);
}

}  // namespace belay

namespace AscendC {

#define BELAY_GROUP_REDUCTION(name, group)                                                                   \
  template <ReduceType kind, class T, class U, bool isSetMask = true>                                        \
  BELAY_API void name(const LocalTensor<T>& dst, const LocalTensor<U>& src, belay::MaskArgument mask,        \
                      int32_t repeatTime, int32_t dstRepStride, int32_t srcBlkStride,                        \
                      int32_t srcRepStride) {                                                                \
    belay::reduce_each_group<kind, belay::ReducedGroup::group>(#name, dst, src,                              \
                                                               belay::repeated<isSetMask>(mask, repeatTime), \
                                                               dstRepStride, srcBlkStride, srcRepStride);    \
  }
BELAY_GROUP_REDUCTION(ReducePairElem, Pair)
BELAY_GROUP_REDUCTION(ReduceDataBlock, Block)
#undef BELAY_GROUP_REDUCTION

template <ReduceType kind, class T, class U, bool isSetMask = true>
BELAY_API void ReduceRepeat(const LocalTensor<T>& dst, const LocalTensor<U>& src, belay::MaskArgument mask,
                            int32_t repeatTime, int32_t dstRepStride, int32_t srcBlkStride,
                            int32_t srcRepStride, ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {
  belay::reduce_each_group<kind, belay::ReducedGroup::Repeat>(
      "ReduceRepeat", dst, src, belay::repeated<isSetMask>(mask, repeatTime), dstRepStride, srcBlkStride,
      srcRepStride, order);
}

// The older names. Those for pairs and blocks take the number of repeats before the mask.
#define BELAY_GROUP_REDUCTION(name, kind, group)                                                   \
  template <class T, bool isSetMask = true>                                                        \
  BELAY_API void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime,    \
                      belay::MaskArgument mask, int32_t dstRepStride, int32_t srcBlkStride,        \
                      int32_t srcRepStride) {                                                      \
    belay::reduce_each_group<ReduceType::kind, belay::ReducedGroup::group>(                        \
        #name, dst, src, belay::repeated<isSetMask>(mask, repeatTime), dstRepStride, srcBlkStride, \
        srcRepStride);                                                                             \
  }
BELAY_GROUP_REDUCTION(PairReduceSum, SUM, Pair)
BELAY_GROUP_REDUCTION(BlockReduceSum, SUM, Block)
BELAY_GROUP_REDUCTION(BlockReduceMax, MAX, Block)
BELAY_GROUP_REDUCTION(BlockReduceMin, MIN, Block)
#undef BELAY_GROUP_REDUCTION

#define BELAY_REPEAT_REDUCTION(name, kind)                                                                  \
  template <class T, bool isSetMask = true, class U = T>                                                    \
  BELAY_API void name(const LocalTensor<U>& dst, const LocalTensor<T>& src, belay::MaskArgument mask,       \
                      int32_t repeatTime, int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride, \
                      ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {                                 \
    belay::reduce_each_group<ReduceType::kind, belay::ReducedGroup::Repeat>(                                \
        #name, dst, src, belay::repeated<isSetMask>(mask, repeatTime), dstRepStride, srcBlkStride,          \
        srcRepStride, order);                                                                               \
  }
BELAY_REPEAT_REDUCTION(WholeReduceSum, SUM)
BELAY_REPEAT_REDUCTION(WholeReduceMax, MAX)
BELAY_REPEAT_REDUCTION(WholeReduceMin, MIN)
#undef BELAY_REPEAT_REDUCTION

template <class T, bool isSetMask = true, class U = T>
BELAY_API void RepeatReduceSum(const LocalTensor<U>& dst, const LocalTensor<T>& src, int32_t repeatTime,
                               int32_t mask, int32_t /*dstBlkStride*/, int32_t srcBlkStride,
                               int32_t dstRepStride, int32_t srcRepStride) {
  belay::reduce_each_group<ReduceType::SUM, belay::ReducedGroup::Repeat>(
      "RepeatReduceSum", dst, src, belay::repeated<isSetMask>(mask, repeatTime), dstRepStride, srcBlkStride,
      srcRepStride);
}

template <class T, bool isSetMask = true>
BELAY_API void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                         const LocalTensor<T>& sharedTmpBuffer, int32_t count) {
  belay::reduce_whole(
      "ReduceSum", belay::Reduction::Sum, dst, src, sharedTmpBuffer,
      isSetMask || __NPU_ARCH__ == 3510 ? belay::counted(count) : belay::repeated<false>(0, 1));
}

template <class T>
BELAY_API void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                         const LocalTensor<T>& sharedTmpBuffer, belay::MaskArgument mask, int32_t repeatTime,
                         int32_t srcRepStride) {
  belay::reduce_whole("ReduceSum", belay::Reduction::Sum, dst, src, sharedTmpBuffer,
                      belay::repeated(mask, repeatTime), false, srcRepStride);
}

#define BELAY_WHOLE_REDUCTION(kind)                                                                          \
  template <class T>                                                                                         \
  BELAY_API void Reduce##kind(const LocalTensor<T>& dst, const LocalTensor<T>& src,                          \
                              const LocalTensor<T>& sharedTmpBuffer, int32_t count, bool calIndex = false) { \
    belay::reduce_whole("Reduce" #kind, belay::Reduction::kind, dst, src, sharedTmpBuffer,                   \
                        belay::counted(count), calIndex);                                                    \
  }                                                                                                          \
  template <class T>                                                                                         \
  BELAY_API void Reduce##kind(const LocalTensor<T>& dst, const LocalTensor<T>& src,                          \
                              const LocalTensor<T>& sharedTmpBuffer, belay::MaskArgument mask,               \
                              int32_t repeatTime, int32_t srcRepStride, bool calIndex = false) {             \
    belay::reduce_whole("Reduce" #kind, belay::Reduction::kind, dst, src, sharedTmpBuffer,                   \
                        belay::repeated(mask, repeatTime), calIndex, srcRepStride);                          \
  }
BELAY_WHOLE_REDUCTION(Max)
BELAY_WHOLE_REDUCTION(Min)
#undef BELAY_WHOLE_REDUCTION

template <class T>
BELAY_API T GetReduceRepeatSumSpr() {
  return belay::from_raw_bits<T>(belay::reduction_registers("GetReduceRepeatSumSpr").sum);
}

template <class T>
BELAY_API T GetAccVal() {
  return GetReduceRepeatSumSpr<T>();
}

template <class T>
BELAY_API void GetReduceRepeatMaxMinSpr(T& value, T& index) {
  static_assert(__NPU_ARCH__ != 3510 || !sizeof(T), "The Ascend 950 has no GetReduceRepeatMaxMinSpr");
  const belay::ReductionRegisters registers = belay::reduction_registers("GetReduceRepeatMaxMinSpr");
  value = belay::from_raw_bits<T>(registers.extreme);
  index = belay::from_raw_bits<T>(registers.extreme_index);
}

template <class T>
BELAY_API void GetReduceMaxMinCount(T& value, T& index) {
  GetReduceRepeatMaxMinSpr(value, index);
}

}  // namespace AscendC
