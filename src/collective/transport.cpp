#include "collective/transport.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "runtime/status.h"
#include "support/spin.h"

namespace belay {

void Transport::deliver(uint64_t tag, Message message) {
  const std::lock_guard lock(inbox_mutex_);
  inbox_.emplace(std::pair(tag, message.peer), std::move(message));
}

void Transport::drop_undelivered() { inbox_.clear(); }

std::optional<Message> Transport::take(int peer, uint64_t tag) {
  const std::lock_guard lock(inbox_mutex_);
  const auto found = inbox_.lower_bound({tag, peer});
  if (found == inbox_.end() || found->first.first != tag) return std::nullopt;
  if (peer != kAnyPeer && found->first.second != peer) return std::nullopt;
  return std::move(inbox_.extract(found).mapped());
}

bool Transport::wait_briefly(FunctionRef<bool()> ready) {
  uint32_t seen = 0;
  const auto has_come = [&] {
    seen = activity();
    progress();
    return ready();
  };
  if (spin_briefly(has_come)) return true;
  doze(seen);
  return false;
}

void Transport::wait(const Label& purpose, Seconds timeout, FunctionRef<void(std::vector<int>&)> awaited) {
  if (failed_) throw Error("rank {} has left the job after an earlier failure", rank_);
  std::vector<int> ranks;
  const auto is_over = [&] {
    ranks.clear();
    awaited(ranks);
    return ranks.empty() && is_flushed();
  };
  const auto start = std::chrono::steady_clock::now();
  while (!wait_briefly(is_over)) {
    const auto gone = std::ranges::find_if(ranks, [&](int peer) { return has_left(peer); });
    const int departed = gone == ranks.end() ? kAnyPeer : *gone;
    const bool is_late = std::chrono::steady_clock::now() - start > timeout;
    if (departed == kAnyPeer && !is_late) continue;
    // What it sent before it left still counts.
    progress();
    if (is_over()) return;
    if (!is_late && std::ranges::count(ranks, departed) == 0) continue;
    failed_ = true;
    leave();
    if (!is_late)
      throw Error("rank {} was in {}, but rank {} has ended or failed", rank_, describe(purpose), departed);
    throw StatusError(Status::WaitTimeout,
                      "rank {} waited {} s in {} for rank {}; HCCL_EXEC_TIMEOUT sets the limit", rank_,
                      timeout.count(), describe(purpose), fmt::join(ranks, ", "));
  }
}

}  // namespace belay
