// Cache control. The host's caches are coherent, so only the order that these imply is left.
#pragma once

#include "basic_api/tensor.h"

namespace AscendC {

enum class CacheLine : uint64_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint64_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

template <class T, CacheLine, DcciDst = DcciDst::CACHELINE_OUT>
BELAY_API void DataCacheCleanAndInvalid(const GlobalTensor<T>& dst) {
  belay::note_cache_flush("DataCacheCleanAndInvalid", dst.GetPhyAddr());
}

template <class T, CacheLine, DcciDst>
inline void DataCacheCleanAndInvalid(const LocalTensor<T>&) {}

template <class T>
inline void DataCachePreload(const GlobalTensor<uint64_t>&, const T /*cacheOffset*/) {}

inline void ICachePreLoad(int64_t /*preFetchLen*/) {}
#define PRELOAD(length) ::AscendC::ICachePreLoad(length)
// 0: no preload is under way.
inline int64_t GetICachePreloadStatus() { return 0; }

}  // namespace AscendC
