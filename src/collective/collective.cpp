#include "collective/collective.h"

#include <algorithm>
#include <cstring>

#include "belay/numerics/loops.h"
#include "belay/support/arithmetic.h"
#include "collective/exchange.h"
#include "support/error.h"

namespace belay {
namespace {

// Below this, one step in which every rank reduces everything beats two steps that share the work.
constexpr uint64_t kSmallReductionBytes = 32 * 1024;

Loop loop_for(ElementType type, Reduction reduction) {
  constexpr Op kOps[] = {Op::Add, Op::Mul, Op::Max, Op::Min};
  return arithmetic_loop(kOps[static_cast<int>(reduction)], type);
}

void copy_unless_in_place(void* output, Bytes input) {
  if (output != input.data() && !input.empty()) std::memmove(output, input.data(), input.size());
}

// The output may be one of the inputs, so only the last operation on each piece writes it.
void reduce_in_rank_order(std::span<const Bytes> inputs, std::byte* output, const Label& label) {
  if (inputs.size() == 1) return copy_unless_in_place(output, inputs[0]);
  const Loop combine = loop_for(label.type, label.reduction);
  alignas(64) std::byte partial[16 * 1024];
  const size_t piece = inputs.size() == 2 ? inputs[0].size() : sizeof partial;
  for (size_t at = 0; at < inputs[0].size(); at += piece) {
    const size_t count = std::min(piece, inputs[0].size() - at) / bytes_of(label.type);
    for (size_t rank = 1; rank < inputs.size(); ++rank) {
      combine(count, rank + 1 == inputs.size() ? output + at : partial, rank == 1 ? &inputs[0][at] : partial,
              &inputs[rank][at]);
    }
  }
}

// The count that all ranks can compare, if the parts are of one size.
uint64_t common_count(const Parts& parts) {
  const bool even = std::ranges::all_of(parts, [&](Part part) { return part.count == parts[0].count; });
  return even ? parts[0].count : Label::kUneven;
}

}  // namespace

Parts packed_parts(int ranks, const uint64_t* counts, int stride) {
  Parts parts;
  for (uint64_t start = 0; std::ssize(parts) < ranks; start += *counts, counts += stride)
    parts.push_back({start, *counts});
  return parts;
}

uint64_t extent_of(const Parts& parts) {
  uint64_t extent = 0;
  for (const Part& part : parts) {
    if (part.count > ~part.start)
      throw Error("a part of {} elements at {} is impossible", part.count, part.start);
    if (part.count > 0) extent = std::max(extent, part.start + part.count);
  }
  return extent;
}

void check_reduction(ElementType type, Reduction reduction) {
  if (reduction >= Reduction::None) throw Error("{} is not a reduction", static_cast<int>(reduction));
  if (type >= ElementType::C32 || !loop_for(type, reduction)) {
    throw Error("{} is not defined", describe({Operation::Reduce, type, reduction}));
  }
}

void Collective::step(uint64_t tag, const Label& label, const Side& side, void* output, bool reduces) const {
  if (reduces) check_reduction(type_, label.reduction);
  const uint64_t element = bytes_of(type_);
  std::vector<Trade> trades;
  trades.reserve(group_->size());
  for (int peer = 0; peer < group_->size(); ++peer) {
    const Part offered = side.offered(peer);
    const auto* start =
        offered.count == 0 ? nullptr : static_cast<const std::byte*>(side.input) + offered.start * element;
    trades.push_back(
        {peer, tag, label, {start, offered.count * element}, side.expected(peer).count * element});
  }
  auto* destination = static_cast<std::byte*>(output);
  exchange(*group_, trades, [&](std::span<const Bytes> offers) {
    if (reduces) return reduce_in_rank_order(offers, destination, label);
    for (int peer = 0; peer < group_->size(); ++peer) {
      if (!offers[peer].empty())
        copy_unless_in_place(destination + side.expected(peer).start * element, offers[peer]);
    }
  });
}

void Collective::barrier() const {
  const auto nothing = [](int) { return Part{}; };
  step(tag_, {Operation::Barrier}, {nullptr, nothing, nothing}, nullptr, false);
}

void Collective::broadcast(const void* input, void* output, uint64_t count, int root) const {
  const bool is_root = group_->rank() == group_->checked_rank("the root", root);
  step(tag_, {Operation::Broadcast, type_, Reduction::None, root, count},
       {input, [&](int) { return Part{0, is_root ? count : 0}; },
        [&](int peer) { return Part{0, peer == root ? count : 0}; }},
       output, false);
}

void Collective::scatter(const void* input, void* output, uint64_t count, int root) const {
  const bool is_root = group_->rank() == group_->checked_rank("the root", root);
  step(tag_, {Operation::Scatter, type_, Reduction::None, root, count},
       {input, [&](int peer) { return Part{peer * count, is_root ? count : 0}; },
        [&](int peer) { return Part{0, peer == root ? count : 0}; }},
       output, false);
}

void Collective::all_gather(const void* input, void* output, const Parts& parts) const {
  step(tag_, {Operation::AllGather, type_, Reduction::None, -1, common_count(parts)},
       {input, [&](int) { return Part{0, parts[group_->rank()].count}; },
        [&](int peer) { return parts[peer]; }},
       output, false);
}

void Collective::all_to_all(const void* input, const Parts& sent, void* output, const Parts& received) const {
  // Peers read the input while this rank writes the output.
  std::vector<std::byte> snapshot;
  const auto* start = static_cast<const std::byte*>(input);
  const auto* end = start + bytes_of(type_, extent_of(sent));
  const auto* destination = static_cast<const std::byte*>(output);
  if (start < destination + bytes_of(type_, extent_of(received)) && destination < end) {
    snapshot.assign(start, end);
    input = snapshot.data();
  }
  step(tag_, {Operation::AllToAll, type_},
       {input, [&](int peer) { return sent[peer]; }, [&](int peer) { return received[peer]; }}, output,
       false);
}

void Collective::reduce(const void* input, void* output, uint64_t count, Reduction reduction,
                        int root) const {
  const bool is_root = group_->rank() == group_->checked_rank("the root", root);
  step(tag_, {Operation::Reduce, type_, reduction, root, count},
       {input, [&](int peer) { return Part{0, peer == root ? count : 0}; },
        [&](int) { return Part{0, is_root ? count : 0}; }},
       output, true);
}

void Collective::all_reduce(const void* input, void* output, uint64_t count, Reduction reduction) const {
  const Label label{Operation::AllReduce, type_, reduction, -1, count};
  const uint64_t bytes = bytes_of(type_, count);
  if (bytes <= kSmallReductionBytes) {
    // Peers may still be reading the input, which the output can be.
    alignas(64) std::byte result[kSmallReductionBytes];
    const auto all = [&](int) { return Part{0, count}; };
    step(tag_, label, {input, all, all}, result, true);
    return copy_unless_in_place(output, {result, bytes});
  }
  const uint64_t share = round_up(ceil_div(count, group_->size()), 64);
  const auto share_of = [&](int rank) {
    const uint64_t start = std::min(count, rank * share);
    return Part{start, std::min(share, count - start)};
  };
  const auto own = [&](int) { return share_of(group_->rank()); };
  step(tag_, label, {input, share_of, own}, static_cast<std::byte*>(output) + bytes_of(type_, own(0).start),
       true);
  step(tag_ + 1, label, {output, own, share_of}, output, false);
}

void Collective::reduce_scatter(const void* input, const Parts& parts, void* output,
                                Reduction reduction) const {
  const Part own = parts[group_->rank()];
  const uint64_t bytes = bytes_of(type_, own.count);
  const auto* start = static_cast<const std::byte*>(input);
  const auto* destination = static_cast<const std::byte*>(output);
  // In place, the output may be written as it is made only if it is this rank's own part.
  const bool disturbs_peers = destination != start + bytes_of(type_, own.start) &&
                              start < destination + bytes &&
                              destination < start + bytes_of(type_, extent_of(parts));
  std::vector<std::byte> result(disturbs_peers ? bytes : 0);
  step(tag_, {Operation::ReduceScatter, type_, reduction, -1, common_count(parts)},
       {input, [&](int peer) { return parts[peer]; }, [&](int) { return own; }},
       disturbs_peers ? result.data() : output, true);
  copy_unless_in_place(output, result);
}

void transfer(Group& group, std::span<const Transfer> transfers) {
  std::vector<Trade> trades;
  for (const Transfer& item : transfers) {
    if (item.peer == group.rank()) throw Error("rank {} cannot send to itself", item.peer);
    const Bytes data(static_cast<const std::byte*>(item.data), bytes_of(item.type, item.count));
    trades.push_back({item.peer,
                      item.tag,
                      {Operation::Transfer, item.type, Reduction::None, -1, item.count},
                      item.is_send ? data : Bytes(),
                      item.is_send ? 0 : data.size()});
  }
  exchange(group, trades, [&](std::span<const Bytes> offers) {
    for (size_t i = 0; i < transfers.size(); ++i) copy_unless_in_place(transfers[i].data, offers[i]);
  });
}

}  // namespace belay
