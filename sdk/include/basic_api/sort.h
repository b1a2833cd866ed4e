// Sorting by falling score, into pairs of eight bytes: the score, then an index.
#pragma once

#include "basic_api/tensor.h"
#include "belay/instructions/sort.h"

namespace belay {

template <class T>
constexpr ElementType score_type() {
  static_assert(is_one_of<AscendC::PrimT<T>, half, float>, "Scores to be sorted are half or float");
  return element_type_of<AscendC::PrimT<T>>;
}

}  // namespace belay

namespace AscendC {

constexpr uint8_t MRG_SORT_ELEMENT_LEN = 4;

template <class T>
struct MrgSortSrcList {
  MrgSortSrcList() {}
  MrgSortSrcList(const LocalTensor<T>& first, const LocalTensor<T>& second, const LocalTensor<T>& third,
                 const LocalTensor<T>& fourth)
      : src1(first), src2(second), src3(third), src4(fourth) {}

  LocalTensor<T> src1, src2, src3, src4;
};

struct MrgSort4Info {
  constexpr MrgSort4Info() {}
  constexpr MrgSort4Info(const uint16_t lengths[MRG_SORT_ELEMENT_LEN], bool suspends, uint16_t valid,
                         uint16_t times)
      : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
        ifExhaustedSuspension(suspends),
        validBit(valid),
        repeatTimes(times) {}

  uint16_t elementLengths[MRG_SORT_ELEMENT_LEN] = {};
  bool ifExhaustedSuspension = false;
  uint16_t validBit = 0;
  uint8_t repeatTimes = 1;
};

template <class T>
BELAY_API void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& src0,
                      const LocalTensor<uint32_t>& src1, int32_t repeatTime) {
  belay::sort_pairs("Sort32", belay::score_type<T>(), belay::region_of(dst), belay::region_of(src0),
                    belay::region_of(src1), repeatTime, false);
}

template <class T, bool isFullSort>
BELAY_API void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& concat,
                    const LocalTensor<uint32_t>& index, const LocalTensor<T>& /*tmp*/, int32_t repeatTime) {
  belay::sort_pairs("Sort", belay::score_type<T>(), belay::region_of(dst), belay::region_of(concat),
                    belay::region_of(index), repeatTime, isFullSort);
}

template <class T>
BELAY_API void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const MrgSort4Info& params) {
  const uint16_t* lengths = params.elementLengths;
  belay::merge_pairs("MrgSort", belay::score_type<T>(), belay::region_of(dst),
                     {{belay::region_of(src.src1), belay::region_of(src.src2), belay::region_of(src.src3),
                       belay::region_of(src.src4)},
                      {lengths[0], lengths[1], lengths[2], lengths[3]},
                      params.validBit,
                      params.ifExhaustedSuspension,
                      params.repeatTimes});
}

BELAY_API void GetMrgSortResult(uint16_t& list1, uint16_t& list2, uint16_t& list3, uint16_t& list4) {
  const belay::MergedCounts counts = belay::merged_counts("GetMrgSortResult");
  list1 = counts.of[0];
  list2 = counts.of[1];
  list3 = counts.of[2];
  list4 = counts.of[3];
}

template <class T, bool isExhaustedSuspension = false>
BELAY_API void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& sortList,
                       const uint16_t elementCountList[4], uint32_t sortedNum[4], uint16_t validBit,
                       int32_t repeatTime) {
  MrgSort(dst, sortList,
          {elementCountList, isExhaustedSuspension, validBit, static_cast<uint16_t>(repeatTime)});
  if (!isExhaustedSuspension) return;
  const belay::MergedCounts counts = belay::merged_counts("MrgSort");
  for (int i = 0; i < MRG_SORT_ELEMENT_LEN; ++i) sortedNum[i] = counts.of[i];
}

// These chips sort scores as they are, so there is nothing to prepare.
template <class T>
void Concat(LocalTensor<T>& concat, const LocalTensor<T>& src, const LocalTensor<T>& /*tmp*/,
            int32_t /*repeatTime*/) {
  concat = src;
}

template <class T>
BELAY_API void Extract(const LocalTensor<T>& dstValue, const LocalTensor<uint32_t>& dstIndex,
                       const LocalTensor<T>& sorted, int32_t repeatTime) {
  belay::split_pairs("Extract", belay::score_type<T>(), belay::region_of(dstValue),
                     belay::region_of(dstIndex), belay::region_of(sorted), repeatTime);
}

// In elements of T.
template <class T>
constexpr uint32_t GetSortLen(uint32_t elemCount) {
  return elemCount * (8 / sizeof(T));
}

template <class T>
constexpr uint32_t GetSortOffset(uint32_t elemOffset) {
  return GetSortLen<T>(elemOffset);
}

}  // namespace AscendC
