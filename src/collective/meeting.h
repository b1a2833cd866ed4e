#pragma once

#include <memory>
#include <string>

#include "collective/transport.h"

namespace belay {

constexpr int kMaxRanks = 256;

// How the ranks of a job find each other.
struct Meeting {
  uint64_t job = 0;  // The same for all of them, and for no other job.
  // Where rank 0 listens. Empty if all ranks are on this host: nothing then listens on any interface.
  std::string host;
  uint16_t port = 0;
};

// Returns when all `size` ranks have joined. Throws if they disagree or HCCL_CONNECT_TIMEOUT passes.
// Between hosts, a caller that gives Transport::kAnyPeer as its rank gets the next one in the order of
// arrival.
std::shared_ptr<Transport> join(const Meeting& meeting, int rank, int size);

// A new job, whose Meeting the caller hands to every rank. It spans hosts if HCCL_IF_IP is set.
Meeting new_meeting();
// The number of the job that has this name and this process's JOB_ID.
uint64_t job_named(std::string_view name);
// HCCL_IF_BASE_PORT.
uint16_t base_port();
// HCCL_EXEC_TIMEOUT.
Seconds execution_timeout();

// The same in every process and on every host, unlike std::hash.
uint64_t stable_hash(std::string_view text, uint64_t seed = 0);

// Throws the error for a failure to join within HCCL_CONNECT_TIMEOUT.
[[noreturn]] void give_up_joining(std::string_view failure, Seconds timeout, std::string_view detail = {});

// Rank 0's record of who has joined.
class RollCall {
 public:
  explicit RollCall(int size) : present_(size) { present_[0] = true; }

  // Throws if the newcomer contradicts what is known.
  void admit(int rank, int size);
  bool is_complete() const;
  [[noreturn]] void time_out(Seconds timeout) const;

 private:
  std::vector<bool> present_;
};

}  // namespace belay
