#pragma once

#include "collective/meeting.h"

namespace belay {

// Where a job's ranks are.
struct Cluster {
  Meeting meeting;
  std::vector<int> server_of_rank;
};

// The job that started this process, and its place in it: from RANK_TABLE_FILE, the CM_* variables,
// `belay run -n`, torchrun or mpirun. A process that none of them started is a job of one.
struct Membership {
  Cluster cluster;
  int rank;
};
Membership membership_from_environment();

}  // namespace belay
