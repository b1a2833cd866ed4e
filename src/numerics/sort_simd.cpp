#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "belay/numerics/float_formats.h"
#include "numerics/scratch.h"
#include "numerics/sort.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/sort_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace belay::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Maps the bits of floats to integers in the same order.
struct FloatKeys {
  explicit FloatKeys(ElementType type)
      : sign(format_of(type).sign_bit()), nan(format_of(type).infinity + 1) {}

  int32_t operator()(uint32_t bits) const {
    const int32_t magnitude = bits & (sign - 1);
    return magnitude >= nan ? nan : bits & sign ? -magnitude : magnitude;
  }

  uint32_t sign;
  int32_t nan;
};

// An element's place is the number of elements that beat it, and all 32 are counted side by side.
template <class Bits>
void sort_by_counting(FloatKeys key_of, size_t groups, ScoredIndex* destination, const Bits* scores,
                      const uint32_t* indices) {
  const hn::CappedTag<int32_t, kSortGroup> d;
  for (; groups != 0; --groups, destination += kSortGroup, scores += kSortGroup, indices += kSortGroup) {
    ScoredIndex pairs[kSortGroup];
    int32_t keys[kSortGroup], places[kSortGroup];
    for (size_t i = 0; i < kSortGroup; ++i) {
      pairs[i] = {scores[i], indices[i]};
      keys[i] = key_of(scores[i]);
    }
    for (size_t first = 0; first < kSortGroup; first += hn::Lanes(d)) {
      const auto own = hn::LoadU(d, keys + first), position = hn::Iota(d, first);
      auto place = hn::Zero(d);
      HWY_UNROLL(8)
      for (size_t rival = 0; rival < kSortGroup; ++rival) {
        // An earlier rival wins a tie: a true mask is -1.
        const auto to_beat = hn::Add(own, hn::VecFromMask(d, hn::Gt(position, hn::Set(d, rival))));
        place = hn::Sub(place, hn::VecFromMask(d, hn::Gt(hn::Set(d, keys[rival]), to_beat)));
      }
      hn::StoreU(place, d, places + first);
    }
    for (size_t i = 0; i < kSortGroup; ++i) destination[places[i]] = pairs[i];
  }
}

void sort_groups_here(ElementType type, size_t groups, ScoredIndex* destination, const void* scores,
                      const uint32_t* indices) {
  if (bits_of(type) == 16)
    return sort_by_counting(FloatKeys(type), groups, destination, static_cast<const uint16_t*>(scores),
                            indices);
  sort_by_counting(FloatKeys(type), groups, destination, static_cast<const uint32_t*>(scores), indices);
}

ScoredIndex* merge_here(ElementType type, ScoredIndex* destination, SortedLists& lists,
                        bool stop_when_one_ends) {
  constexpr int64_t kEnded = INT64_MIN;
  const FloatKeys key_of(type);
  // The low bits of a head name its list, in such a way that the earlier list wins a tie.
  const auto head_of = [&](size_t list) {
    return lists[list].empty() ? kEnded : int64_t{key_of(lists[list][0].score)} * 4 + int64_t(3 - list);
  };
  int64_t heads[] = {head_of(0), head_of(1), head_of(2), head_of(3)};
  for (int64_t best;
       (best = std::max(std::max(heads[0], heads[1]), std::max(heads[2], heads[3]))) != kEnded;) {
    const size_t list = ~best & 3;
    *destination++ = lists[list][0];
    lists[list] = lists[list].subspan(1);
    heads[list] = head_of(list);
    if (stop_when_one_ends && lists[list].empty()) break;
  }
  return destination;
}

// Each key carries its position below it, which keeps the sort stable.
template <class Bits>
void rank_elements(ElementType type, SortOrder order, size_t count, const void* data,
                   std::span<uint32_t> positions) {
  constexpr bool kIsWide = sizeof(Bits) == 8;
  using Key = std::conditional_t<kIsWide, uint64_t, uint32_t>;
  using Entry = std::conditional_t<kIsWide, hwy::uint128_t, uint64_t>;
  thread_local Scratch scratch;
  Entry* entries = scratch.get<Entry>(count);
  const auto* values = static_cast<const Bits*>(data);
  const Key flip = order == SortOrder::Falling ? ~Key{0} : 0;
  const auto enter = [&](size_t position, Key key) HWY_ATTR {
    if constexpr (kIsWide) {
      entries[position] = {position, key ^ flip};
    } else {
      entries[position] = uint64_t{key ^ flip} << 32 | position;
    }
  };
  if (is_float(type)) {
    const FloatKeys key_of(type);
    const int32_t nan = order == SortOrder::RisingAfterNan ? -key_of.nan : key_of.nan;
    for (size_t i = 0; i < count; ++i) {
      const int32_t key = key_of(values[i]);
      enter(i, uint32_t(key == key_of.nan ? nan : key) ^ 0x80000000);
    }
  } else {
    const Key sign = is_signed_integer(type) ? Key{1} << (bits_of(type) - 1) : 0;
    for (size_t i = 0; i < count; ++i) enter(i, values[i] ^ sign);
  }

  if (positions.size() < count / 2) hwy::VQSelect(entries, count, positions.size(), hwy::SortAscending());
  hwy::VQSort(entries, positions.size() < count / 2 ? positions.size() : count, hwy::SortAscending());
  for (size_t i = 0; i < positions.size(); ++i) std::memcpy(&positions[i], entries + i, sizeof(uint32_t));
}

void rank_here(ElementType type, SortOrder order, size_t count, const void* values,
               std::span<uint32_t> positions) {
  constexpr decltype(&rank_elements<uint8_t>) kLoops[] = {rank_elements<uint8_t>, rank_elements<uint16_t>,
                                                          rank_elements<uint32_t>, rank_elements<uint64_t>};
  kLoops[std::countr_zero(bytes_of(type))](type, order, count, values, positions);
}

}  // namespace
}  // namespace belay::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace belay {

HWY_EXPORT(sort_groups_here);
HWY_EXPORT(merge_here);
HWY_EXPORT(rank_here);

void sort_groups(ElementType type, size_t groups, ScoredIndex* destination, const void* scores,
                 const uint32_t* indices) {
  HWY_DYNAMIC_DISPATCH(sort_groups_here)(type, groups, destination, scores, indices);
}

ScoredIndex* merge(ElementType type, ScoredIndex* destination, SortedLists& lists, bool stop_when_one_ends) {
  return HWY_DYNAMIC_DISPATCH(merge_here)(type, destination, lists, stop_when_one_ends);
}

void rank(ElementType type, SortOrder order, size_t count, const void* values,
          std::span<uint32_t> positions) {
  if (count != 0) HWY_DYNAMIC_DISPATCH(rank_here)(type, order, count, values, positions);
}

}  // namespace belay
#endif
