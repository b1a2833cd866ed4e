#include "collective/collective.h"

#include <algorithm>
#include <cstring>

#include "belay/numerics/loops.h"
#include "belay/support/arithmetic.h"
#include "collective/exchange.h"
#include "numerics/streaming.h"
#include "support/error.h"

namespace belay {
namespace {

// Below this, one step in which every rank reduces everything beats two steps that share the work.
constexpr uint64_t kSmallReductionBytes = 32 * 1024;
// Ranks on unlike hosts must take the same steps, so these do not depend on the cache.
constexpr uint64_t kLargestUnsharedReductionBytes = 32 << 20;
constexpr uint64_t kSmallestLentOutputBytes = 4 << 20;

Loop loop_for(ElementType type, Reduction reduction) {
  constexpr Op kOps[] = {Op::Add, Op::Mul, Op::Max, Op::Min};
  return arithmetic_loop(kOps[static_cast<int>(reduction)], type);
}

bool overlap(Bytes a, Bytes b) { return a.data() < b.data() + b.size() && b.data() < a.data() + a.size(); }

void copy_unless_in_place(void* output, Bytes input, bool past_cache = false) {
  auto* to = static_cast<std::byte*>(output);
  if (to == input.data()) return;
  if (overlap({to, input.size()}, input)) {
    std::memmove(to, input.data(), input.size());
  } else if (past_cache) {
    stream_bytes(to, input.data(), input.size());
    finish_streaming();
  } else {
    // glibc leaves the CPU's own copy instruction, which is a fifth faster, for copies that outgrow L2.
    constexpr size_t kPieceBytes = 256 << 10;
    for (size_t at = 0; at < input.size(); at += kPieceBytes)
      std::memcpy(to + at, &input[at], std::min(kPieceBytes, input.size() - at));
  }
}

// The output may be one of the inputs, so only the last operation on each piece writes it.
void reduce_in_rank_order(std::span<const Bytes> inputs, std::byte* output, const Label& label,
                          bool past_cache) {
  if (inputs.size() == 1) return copy_unless_in_place(output, inputs[0]);
  const Loop combine = loop_for(label.type, label.reduction);
  const auto reduce = [&](std::byte* result, size_t offset, size_t bytes) {
    alignas(64) std::byte partial[16 * 1024];
    const size_t piece = inputs.size() == 2 ? bytes : sizeof partial;
    for (size_t done = 0; done < bytes; done += piece) {
      const size_t count = std::min(piece, bytes - done) / bytes_of(label.type), at = offset + done;
      for (size_t rank = 1; rank < inputs.size(); ++rank) {
        combine(count, rank + 1 == inputs.size() ? result + done : partial,
                rank == 1 ? &inputs[0][at] : partial, &inputs[rank][at]);
      }
    }
  };
  if (!past_cache) return reduce(output, 0, inputs[0].size());
  stream_computed(output, inputs[0].size(), reduce);
  finish_streaming();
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
  uint64_t total = 0;
  for (int peer = 0; peer < group_->size(); ++peer) {
    const Part offered = side.offered(peer);
    const auto* start =
        offered.count == 0 ? nullptr : static_cast<const std::byte*>(side.input) + offered.start * element;
    trades.push_back(
        {peer, tag, label, {start, offered.count * element}, side.expected(peer).count * element});
    total += trades.back().expected_bytes;
  }
  auto* destination = static_cast<std::byte*>(output);
  exchange(*group_, trades, [&](std::span<const Bytes> offers) {
    if (reduces) return reduce_in_rank_order(offers, destination, label, is_uncached(offers[0].size()));
    for (int peer = 0; peer < group_->size(); ++peer) {
      if (!offers[peer].empty())
        copy_unless_in_place(destination + side.expected(peer).start * element, offers[peer],
                             is_uncached(total));
    }
  });
}

bool Collective::is_uncached(uint64_t result_bytes) const {
  return outgrows_cache(result_bytes * group_->size());
}

bool Collective::holds_on_all_ranks(const Label& label, bool holds) const {
  std::vector<Trade> votes;
  votes.reserve(group_->size());
  for (int peer = 0; peer < group_->size(); ++peer)
    votes.push_back({peer, tag_, label, std::as_bytes(std::span(&holds, 1)), sizeof holds});
  bool holds_on_all = false;
  exchange(*group_, votes, [&](std::span<const Bytes> answers) {
    holds_on_all = std::ranges::all_of(answers, [](Bytes answer) { return answer[0] != std::byte{0}; });
  });
  return holds_on_all;
}

// Each rank lends the others their parts of its output. So an input is read once, not once by every rank.
bool Collective::try_to_gather_by_writing(const Label& label, Bytes input, void* output,
                                          const Parts& parts) const {
  std::vector<Trade> loans;
  bool can_lend = is_uncached(input.size() * group_->size());
  for (int peer = 0; peer < group_->size(); ++peer) {
    const Bytes part(static_cast<std::byte*>(output) + bytes_of(type_, parts[peer].start), input.size());
    can_lend = can_lend && group_->transport().lends(part);
    loans.push_back({peer, tag_ + 1, label, part, input.size()});
  }
  if (!holds_on_all_ranks(label, can_lend)) return false;

  exchange(*group_, loans, [&](std::span<const Bytes> destinations) {
    constexpr size_t kPieceBytes = 512;
    std::vector<StreamWriter> writers(destinations.size());
    for (size_t at = 0; at < input.size(); at += kPieceBytes) {
      for (size_t peer = 0; peer < destinations.size(); ++peer) {
        if (destinations[peer].data() == input.data()) continue;
        writers[peer].write(const_cast<std::byte*>(&destinations[peer][at]), &input[at],
                            std::min(kPieceBytes, input.size() - at));
      }
    }
    writers.clear();
    finish_streaming();
  });
  return true;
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
  const Label label{Operation::AllGather, type_, Reduction::None, -1, common_count(parts)};
  const Bytes own = elements(input, parts[group_->rank()].count);
  const bool is_large =
      label.count != Label::kUneven && own.size() * group_->size() >= kSmallestLentOutputBytes;
  if (is_large && try_to_gather_by_writing(label, own, output, parts)) return;
  step(is_large ? tag_ + 1 : tag_, label,
       {input, [&](int) { return Part{0, parts[group_->rank()].count}; },
        [&](int peer) { return parts[peer]; }},
       output, false);
}

void Collective::all_to_all(const void* input, const Parts& sent, void* output, const Parts& received) const {
  // Peers read the input while this rank writes the output.
  std::vector<std::byte> snapshot;
  const Bytes whole = elements(input, extent_of(sent));
  if (overlap(whole, elements(output, extent_of(received)))) {
    snapshot.assign(whole.begin(), whole.end());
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
  const auto all = [&](int) { return Part{0, count}; };
  if (bytes <= kSmallReductionBytes) {
    // Peers may still be reading the input, which the output can be.
    alignas(64) std::byte result[kSmallReductionBytes];
    step(tag_, label, {input, all, all}, result, true);
    return copy_unless_in_place(output, {result, bytes});
  }
  // Two ranks that each reduce everything fetch as much of each other's memory, and pass no results on.
  const bool votes = group_->size() == 2 && bytes <= kLargestUnsharedReductionBytes;
  const uint64_t tag = votes ? tag_ + 1 : tag_;
  if (votes && holds_on_all_ranks(label, !overlap(elements(input, count), elements(output, count))))
    return step(tag, label, {input, all, all}, output, true);

  const uint64_t share = round_up(ceil_div(count, group_->size()), 64);
  const auto share_of = [&](int rank) {
    const uint64_t start = std::min(count, rank * share);
    return Part{start, std::min(share, count - start)};
  };
  const auto own = [&](int) { return share_of(group_->rank()); };
  step(tag, label, {input, share_of, own}, static_cast<std::byte*>(output) + bytes_of(type_, own(0).start),
       true);
  step(tag + 1, label, {output, own, share_of}, output, false);
}

void Collective::reduce_scatter(const void* input, const Parts& parts, void* output,
                                Reduction reduction) const {
  const Part own = parts[group_->rank()];
  const Bytes whole = elements(input, extent_of(parts)), destination = elements(output, own.count);
  // In place, the output may be written as it is made only if it is this rank's own part.
  const bool disturbs_peers =
      destination.data() != whole.data() + bytes_of(type_, own.start) && overlap(whole, destination);
  std::vector<std::byte> result(disturbs_peers ? destination.size() : 0);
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
