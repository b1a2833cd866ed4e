#include "belay/instructions/sort.h"

#include <bit>
#include <cstring>

#include "instructions/copy/rearranged.h"
#include "instructions/limits.h"
#include "numerics/scratch.h"
#include "numerics/sort.h"

namespace belay {
namespace {

constexpr int64_t kPairBytes = sizeof(ScoredIndex);

thread_local Scratch order, sorted;

void sort_together(ElementType type, uint64_t count, const Operand& dst, const std::byte* scores,
                   const uint32_t* indices) {
  const std::span positions(order.get<uint32_t>(count), count);
  rank(type, SortOrder::Falling, count, scores, positions);
  ScoredIndex* pairs = sorted.get<ScoredIndex>(count);
  for (uint64_t i = 0; i < count; ++i) {
    const uint32_t from = positions[i];
    pairs[i] = {bits_of(type) == 16 ? reinterpret_cast<const uint16_t*>(scores)[from]
                                    : reinterpret_cast<const uint32_t*>(scores)[from],
                indices[from]};
  }
  std::memcpy(dst.data(), pairs, count * kPairBytes);
}

void merge_once(const Call& call, ElementType type, const Region& dst, const Merge& merge, int64_t shift) {
  constexpr const char* kRoles[] = {"src1", "src2", "src3", "src4"};
  Operand sources[4];
  std::array<uint8_t, 4> list_of{};
  unsigned used = 0;
  uint64_t total = 0;
  for (int list = 0; list < std::popcount(merge.valid_bits); ++list) {
    if (merge.lengths[list] == 0) continue;
    list_of[used] = list;
    sources[used++] = reads(kRoles[list], merge.lists[list].offset_by(shift),
                            Footprint::dense(merge.lengths[list] * kPairBytes), kPairBytes);
    total += merge.lengths[list];
  }
  issue({call, Pipe::V, 0, sources, used}, [=, stops = merge.stops_when_one_ends](Operands operands) {
    SortedLists lists;
    for (unsigned i = 0; i < used; ++i)
      lists[i] = {operands[i].data<ScoredIndex>(), operands[i].footprint.length / kPairBytes};
    ScoredIndex* pairs = sorted.get<ScoredIndex>(total);
    const uint64_t bytes = (belay::merge(type, pairs, lists, stops) - pairs) * kPairBytes;
    MergedCounts& counts = call.core->state<MergedCounts>() = {};
    for (unsigned i = 0; i < used; ++i)
      counts.of[list_of[i]] = lists[i].data() - operands[i].data<ScoredIndex>();
    Operand destination[] = {
        writes("dst", dst.offset_by(shift), Footprint::dense(bytes), shift ? kPairBytes : kBlockBytes)};
    if (bytes != 0 && admit_also(call, Pipe::V, destination))
      std::memcpy(destination[0].data(), pairs, bytes);
  });
}

}  // namespace

void sort_pairs(const Call& call, ElementType type, const Region& dst, const Region& scores,
                const Region& indices, int64_t groups, bool together) {
  if (!is_vector_core(call) || !require_repeat_time(call, groups) || groups == 0) return;
  const uint64_t count = groups * kSortGroup;
  issue(call, Pipe::V, 0,
        {writes("dst", dst, Footprint::dense(count * kPairBytes)),
         reads("src0", scores, Footprint::dense(bytes_of(type, count))),
         reads("src1", indices, Footprint::dense(count * sizeof(uint32_t)))},
        [=](Operands operands) {
          if (together && groups > 1)
            return sort_together(type, count, operands[0], operands[1].data(), operands[2].data<uint32_t>());
          sort_groups(type, groups, operands[0].data<ScoredIndex>(), operands[1].data(),
                      operands[2].data<uint32_t>());
        });
}

void merge_pairs(const Call& call, ElementType type, const Region& dst, const Merge& merge) {
  if (!is_vector_core(call) || !require_repeat_time(call, merge.times) ||
      !require(call, merge.valid_bits == 3 || merge.valid_bits == 7 || merge.valid_bits == 15,
               "validBit is {}, and must be 3, 7 or 15", merge.valid_bits))
    return;
  int64_t repeat_bytes = 0;
  for (int list = 0; list < std::popcount(merge.valid_bits); ++list) {
    if (!require_field(call, "a list's length", merge.lengths[list], 4095)) return;
    repeat_bytes += merge.lengths[list] * kPairBytes;
  }
  const bool repeats = merge.valid_bits == 15 && !merge.stops_when_one_ends;
  for (int32_t i = 0; i < (repeats ? merge.times : std::min(merge.times, 1)); ++i)
    merge_once(call, type, dst, merge, i * repeat_bytes);
}

MergedCounts merged_counts(const Call& call) {
  call.core->finish(Pipe::V);
  return call.core->state<MergedCounts>();
}

void split_pairs(const Call& call, ElementType type, const Region& scores, const Region& indices,
                 const Region& pairs, int64_t groups) {
  if (!is_vector_core(call) || !require_range(call, "repeatTime", groups, 0, INT32_MAX) || groups == 0)
    return;
  const uint64_t count = groups * kSortGroup, size = bytes_of(type);
  issue(call, Pipe::V, count,
        {writes("dstValue", scores, Footprint::dense(count * size)),
         writes("dstIndex", indices, Footprint::dense(count * sizeof(uint32_t))),
         reads("sorted", pairs, Footprint::dense(count * kPairBytes))},
        [=](Operands operands) {
          std::byte* copy = sorted.get(count * kPairBytes);
          pack(operands[2], copy);
          Rearrangement(size).along(count, size, kPairBytes).run(operands[0].data(), copy);
          Rearrangement(sizeof(uint32_t))
              .along(count, sizeof(uint32_t), kPairBytes)
              .run(operands[1].data(), copy + offsetof(ScoredIndex, index));
        });
}

}  // namespace belay
