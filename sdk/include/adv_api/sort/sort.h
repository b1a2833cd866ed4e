// TopK, and the 950's sort of any type in either direction.
#pragma once

#include "adv_api/utils/rows.h"
#include "basic_api/sort.h"
#include "belay/routines/arrange.h"

namespace AscendC {

inline constexpr TopKConfig defaultTopKConfig{};

struct TopKInfo {
  int32_t outter = 1, inner, n;
};

BELAY_ROUTINE(
    (template <class T, bool isInitIndex = false, bool isHasfinish = false, bool isReuseSrc = false,
               TopKMode mode = TOPK_NORMAL, const TopKConfig& config = defaultTopKConfig>
     BELAY_API void TopK),
    (const LocalTensor<T>& dstValue, const LocalTensor<int32_t>& dstIndex, const LocalTensor<T>& src,
     const LocalTensor<int32_t>& srcIndex, const LocalTensor<bool>& finish),
    (int32_t k, const TopkTiling&, const TopKInfo& info, bool isLargest = true), {
      constexpr auto kConfig = config;
      static_assert(belay::is_one_of<T, half, float> ||
                        (__NPU_ARCH__ == 3510 && kConfig.algo == TopKAlgo::RADIX_SELECT),
                    "TopK takes other types than half and float only with RADIX_SELECT, on an Ascend 950");
      constexpr bool kIsSmall = mode == TOPK_NSMALL;
      belay::rank_rows(
          "TopK", {belay::rows_of(dstValue, info.outter, k,
                                  kIsSmall ? k : belay::block_aligned(k, belay::element_type_of<T>)),
                   belay::rows_of(dstIndex, info.outter, k,
                                  kIsSmall ? k : belay::block_aligned(k, belay::ElementType::I32)),
                   belay::rows_of(src, info.outter, info.n, info.inner),
                   belay::only_if(isInitIndex,
                                  belay::rows_of(srcIndex, kIsSmall ? info.outter : 1, info.n, info.inner)),
                   belay::only_if(isHasfinish, belay::rows_of(finish, info.outter, 1)),
                   kConfig.order == TopKOrder::UNSET ? isLargest : kConfig.order == TopKOrder::LARGEST,
                   kConfig.algo == TopKAlgo::MERGE_SORT, scratch});
    })

}  // namespace AscendC

#if __NPU_ARCH__ == 3510
namespace belay {

template <class T>
BELAY_API void sort_values(const AscendC::SortConfig& config, const AscendC::LocalTensor<T>& dst,
                           const Rows& dst_indices, const AscendC::LocalTensor<T>& src,
                           const Rows& src_indices, uint32_t count, const Region& scratch) {
  rank_rows("Sort", {rows_of(dst, 1, count),
                     dst_indices,
                     rows_of(src, 1, count),
                     src_indices,
                     {},
                     config.isDescend,
                     false,
                     scratch});
}

}  // namespace belay

namespace AscendC {

inline constexpr SortConfig DEFAULT_SORT_CONFIG{};

BELAY_ROUTINE((template <class T, bool isReuseSource = false, const SortConfig& config = DEFAULT_SORT_CONFIG>
               BELAY_API void Sort),
              (const LocalTensor<T>& dst, const LocalTensor<T>& src), (uint32_t count), {
                constexpr auto kConfig = config;
                belay::sort_values(kConfig, dst, {}, src, {}, count, scratch);
              })

BELAY_ROUTINE((template <class T, bool isReuseSource = false, const SortConfig& config = DEFAULT_SORT_CONFIG>
               BELAY_API void Sort),
              (const LocalTensor<T>& dst, const LocalTensor<uint32_t>& dstIndex, const LocalTensor<T>& src),
              (uint32_t count), {
                constexpr auto kConfig = config;
                belay::sort_values(kConfig, dst, belay::rows_of(dstIndex, 1, count), src, {}, count, scratch);
              })

BELAY_ROUTINE(
    (template <class T, class U, bool isReuseSource = false, const SortConfig& config = DEFAULT_SORT_CONFIG>
     BELAY_API void Sort),
    (const LocalTensor<T>& dst, const LocalTensor<U>& dstIndex, const LocalTensor<T>& src,
     const LocalTensor<U>& srcIndex),
    (uint32_t count), {
      constexpr auto kConfig = config;
      belay::sort_values(kConfig, dst, belay::rows_of(dstIndex, 1, count), src,
                         belay::rows_of(srcIndex, 1, count), count, scratch);
    })

}  // namespace AscendC
#endif
