#pragma once

#include "collective/group.h"

namespace belay {

// Some elements of a buffer.
struct Part {
  uint64_t start;
  uint64_t count;
};
using Parts = std::vector<Part>;  // One for each rank.

// Parts that follow each other, with every `stride`-th of the counts: a row or a column of a matrix.
Parts packed_parts(int ranks, const uint64_t* counts, int stride = 1);
inline Parts even_parts(int ranks, uint64_t count) { return packed_parts(ranks, &count, 0); }
// The elements that a buffer needs to hold them.
uint64_t extent_of(const Parts& parts);

// Throws an Error if the type has no such reduction.
void check_reduction(ElementType type, Reduction reduction);

// One operation of a group on elements of one type, paired with the other ranks' by its tag. Each method
// blocks until this rank's part is done. Reductions go in rank order, so that all ranks get the same bits, in
// every run and on any transport. Buffers may be any memory; device memory is read where it lies.
class Collective {
 public:
  Collective(std::shared_ptr<Group> group, uint64_t tag, ElementType type)
      : group_(std::move(group)), tag_(tag), type_(type) {}

  void barrier() const;
  void broadcast(const void* input, void* output, uint64_t count, int root) const;
  void scatter(const void* input, void* output, uint64_t count, int root) const;
  void all_gather(const void* input, void* output, const Parts& parts) const;
  void all_to_all(const void* input, const Parts& sent, void* output, const Parts& received) const;
  void reduce(const void* input, void* output, uint64_t count, Reduction reduction, int root) const;
  void all_reduce(const void* input, void* output, uint64_t count, Reduction reduction) const;
  void reduce_scatter(const void* input, const Parts& parts, void* output, Reduction reduction) const;

 private:
  struct Side {
    const void* input;
    FunctionRef<Part(int peer)> offered;
    FunctionRef<Part(int peer)> expected;
  };
  // Copies what each rank offers to the `expected` part of the output, or reduces it all into the start.
  void step(uint64_t tag, const Label& label, const Side& side, void* output, bool reduces) const;
  // Takes the first step.
  bool holds_on_all_ranks(const Label& label, bool holds) const;
  // Does nothing, on all ranks, unless it outgrows all their caches and they can write to each other's
  // output.
  bool try_to_gather_by_writing(const Label& label, Bytes input, void* output, const Parts& parts) const;
  bool is_uncached(uint64_t result_bytes) const;
  Bytes elements(const void* start, uint64_t count) const {
    return {static_cast<const std::byte*>(start), bytes_of(type_, count)};
  }

  std::shared_ptr<Group> group_;
  uint64_t tag_;
  ElementType type_;
};

// A send or a receive.
struct Transfer {
  bool is_send;
  int peer;
  uint64_t tag;  // From Group::next_transfer_tag.
  void* data;
  uint64_t count;
  ElementType type;
};

// Makes the transfers side by side. A send ends when it has been received.
void transfer(Group& group, std::span<const Transfer> transfers);

}  // namespace belay
