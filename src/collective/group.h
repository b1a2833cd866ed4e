#pragma once

#include <string_view>

#include "collective/transport.h"

namespace belay {

// Some of a job's ranks, numbered from 0. Making one needs no communication.
class Group {
 public:
  // The whole job.
  explicit Group(std::shared_ptr<Transport> transport);
  // `ranks` are the parent's numbers, and include the caller. `name` tells groups of the same ranks apart.
  Group(const Group& parent, std::span<const int> ranks, std::string_view name);

  int rank() const { return rank_; }
  int size() const { return static_cast<int>(members_.size()); }
  int world_rank(int rank) const { return members_[checked_rank("the rank", rank)]; }
  // Returns `rank`, or throws an Error that calls it `what`.
  int checked_rank(const char* what, int64_t rank) const;

  Transport& transport() const { return *transport_; }
  Seconds timeout() const { return timeout_; }
  void set_timeout(Seconds timeout) { timeout_ = timeout; }

  // Ranks pair operations by tag. Draw it when the program issues the operation, which may run later, on any
  // thread: the n-th tag drawn for one key is the same on all ranks.
  uint64_t next_tag(std::string_view key = {});
  uint64_t next_transfer_tag(int from, int to, int64_t user_tag = 0);

 private:
  std::shared_ptr<Transport> transport_;
  std::vector<int> members_;
  int rank_;
  uint64_t identity_ = 0;
  Seconds timeout_;
  std::mutex mutex_;
  std::map<uint64_t, uint64_t> tags_drawn_;
};

}  // namespace belay
