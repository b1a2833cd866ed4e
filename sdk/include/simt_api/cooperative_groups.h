// Groups of SIMT threads that wait for each other and exchange values.
#pragma once

#include "simt_api/device_sync_functions.h"
#include "simt_api/device_warp_functions.h"

namespace belay::simt {

// Some of a warp's lanes, the caller's among them, or an aligned run of whole warps.
class Group {
 public:
  // `run` is 0 for a group within a warp.
  Group(uint32_t members, uint32_t run, uint32_t meta_rank, uint32_t meta_size)
      : members_(members), run_(run), meta_rank_(meta_rank), meta_size_(meta_size) {}

  unsigned long long num_threads() const {
    return run_ == kMostThreads ? smaller(run_, thread_count()) : run_ ? run_ : __builtin_popcount(members_);
  }
  unsigned long long size() const { return num_threads(); }
  unsigned long long thread_rank() const {
    return run_ ? simt::thread_rank() % run_ : __builtin_popcount(members_ & ((1U << lane()) - 1));
  }
  unsigned long long meta_group_rank() const { return meta_rank_; }
  unsigned long long meta_group_size() const { return meta_size_; }

  BELAY_API void sync(Place place = {}) const {
    if (run_ == kMostThreads) return asc_syncthreads();
    run_ ? meet_group(run_) : meet_warp(0, place);
  }

  unsigned ballot(int predicate, Place place = {}) const {
    return by_rank(asc_ballot(predicate, place), members_);
  }
  int any(int predicate, Place place = {}) const {
    if (run_ == 0) return ballot(predicate, place) != 0;
    const uint64_t* votes = meet_group(run_, predicate);
    for (uint32_t rank = 0; rank < size(); ++rank) predicate |= votes[rank] != 0;
    return predicate != 0;
  }
  int all(int predicate, Place place = {}) const { return !any(!predicate, place); }

  template <class T>
  T shfl(T var, int src_rank, Place place = {}) const {
    const uint32_t rank = src_rank % size();
    if (run_ != 0) return from_raw_bits<T>(meet_group(run_, raw_bits(var))[rank]);
    return asc_shfl(var, nth_lane(members_, rank), kWarpSize, place);
  }
  template <class T>
  T shfl_up(T var, unsigned delta, Place place = {}) const {
    return shfl(var, thread_rank() - (delta <= thread_rank() ? delta : 0), place);
  }
  template <class T>
  T shfl_down(T var, unsigned delta, Place place = {}) const {
    return shfl(var, thread_rank() + (thread_rank() + delta < size() ? delta : 0), place);
  }
  template <class T>
  T shfl_xor(T var, unsigned lane_mask, Place place = {}) const {
    return shfl(var, thread_rank() ^ lane_mask, place);
  }

  // The caller's part, when the group is cut by rank into parts of `count` threads.
  Group tile(uint32_t count) const {
    const uint32_t index = thread_rank() / count, parts = (size() + count - 1) / count;
    if (count > kWarpSize) return {0, count, index, parts};
    const uint32_t first = index * count, last = smaller<uint32_t>(first + count, size()) - 1;
    const auto lane_of = [&](uint32_t rank) { return run_ ? rank % kWarpSize : nth_lane(members_, rank); };
    const uint32_t span = (2U << lane_of(last)) - (1U << lane_of(first));
    return {run_ ? span : span & members_, 0, index, parts};
  }

  // The members that give the same label.
  Group alike(bool label, Place place) const {
    const uint32_t chosen = asc_ballot(label, place);
    return {members_ & (label ? chosen : ~chosen), 0, label, 2};
  }

 private:
  uint32_t members_, run_, meta_rank_, meta_size_;
};

}  // namespace belay::simt

namespace cooperative_groups {

using thread_group = belay::simt::Group;

struct coalesced_group : thread_group {};

template <unsigned Size, class ParentT = void>
struct thread_block_tile : thread_group {
  template <class Other>
  operator thread_block_tile<Size, Other>() const {
    return {*this};
  }
};

struct thread_block {
  BELAY_API static void sync() { asc_syncthreads(); }
  static unsigned thread_rank() { return belay::simt::thread_rank(); }
  static unsigned num_threads() { return belay::simt::thread_count(); }
  static unsigned size() { return num_threads(); }
  static dim3 thread_index() { return threadIdx; }
  static dim3 group_index() { return blockIdx; }
  static dim3 dim_threads() { return blockDim; }
  static dim3 group_dim() { return blockDim; }

  operator thread_group() const { return {0, belay::simt::kMostThreads, 0, 1}; }
};

// The card needs scratch memory for groups wider than a warp.
template <unsigned MaxBlockSize = 1024>
struct block_tile_memory {
  uint64_t unused[MaxBlockSize / warpSize];
};

inline thread_block this_thread_block() { return {}; }
template <unsigned MaxBlockSize>
thread_block this_thread_block(block_tile_memory<MaxBlockSize>&) {
  return {};
}

inline coalesced_group coalesced_threads(belay::simt::Place place = {}) {
  return {{asc_activemask(place), 0, 0, 1}};
}

inline thread_group tiled_partition(const thread_group& parent, unsigned tilesz) {
  return parent.tile(tilesz);
}
inline coalesced_group tiled_partition(const coalesced_group& parent, unsigned tilesz) {
  return {parent.tile(tilesz)};
}
template <unsigned Size, class ParentT>
thread_block_tile<Size, ParentT> tiled_partition(const ParentT& g) {
  static_assert(Size > 0 && Size <= belay::simt::kMostThreads && (Size & (Size - 1)) == 0,
                "A tile's size is a power of two, at most 2048");
  return {thread_group(g).tile(Size)};
}

inline coalesced_group binary_partition(const thread_group& g, bool pred, belay::simt::Place place = {}) {
  return {g.alike(pred, place)};
}

}  // namespace cooperative_groups
