#include "collective/group.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "collective/meeting.h"
#include "support/error.h"

namespace belay {

Group::Group(std::shared_ptr<Transport> transport)
    : transport_(std::move(transport)),
      members_(transport_->size()),
      rank_(transport_->rank()),
      timeout_(execution_timeout()) {
  std::iota(members_.begin(), members_.end(), 0);
}

Group::Group(const Group& parent, std::span<const int> ranks, std::string_view name)
    : transport_(parent.transport_),
      rank_(static_cast<int>(std::ranges::find(ranks, parent.rank_) - ranks.begin())),
      identity_(stable_hash(fmt::format("{} {}", ranks, name), parent.identity_)),
      timeout_(parent.timeout_) {
  for (const int rank : ranks) {
    if (std::ranges::count(ranks, rank) > 1) throw Error("rank {} is twice in the group {}", rank, ranks);
    members_.push_back(parent.world_rank(rank));
  }
  if (rank_ == size()) throw Error("rank {} is not in the group {} that it makes", parent.rank_, ranks);
}

int Group::checked_rank(const char* what, int64_t rank) const {
  if (rank < 0 || rank >= size())
    throw Error("{} is {}, and the group's ranks are 0 to {}", what, rank, size() - 1);
  return static_cast<int>(rank);
}

uint64_t Group::next_tag(std::string_view key) {
  const uint64_t series = stable_hash(key, identity_);
  const std::lock_guard lock(mutex_);
  // An operation has the numbers in between for its further steps.
  constexpr uint64_t kMostSteps = 4;
  return (series + tags_drawn_[series]++) * kMostSteps;
}

uint64_t Group::next_transfer_tag(int from, int to, int64_t user_tag) {
  return next_tag(fmt::format("transfer {} {} {}", checked_rank("the sender", from),
                              checked_rank("the receiver", to), user_tag));
}

}  // namespace belay
