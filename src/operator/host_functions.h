#pragma once

// Runs an operator's own inference and tiling functions.

#include "belay/operator/node_state.h"
#include "operator/target.h"

namespace belay {

// The operator's own inference or tiling function turned the call down.
class Refusal : public StatusError {
 public:
  using StatusError::StatusError;
};

// The call as the gert contexts show it. Only the inputs whose values are needed have their data.
class CallNode {
 public:
  CallNode(const Target& target, const OperatorCall& call);

  NodeState state;

 private:
  std::deque<std::vector<std::byte>> gathered_;
};

// For a caller that has chosen the outputs' dtypes.
void infer_shapes_alone(const Target& target, OperatorCall& call);

struct Tiling {
  TilingChoices choices;
  std::vector<std::byte> data;
  uint64_t workspace_bytes = 0;
};

// Throws an error with what the function logged if it fails.
Tiling run_tiling(Target& target, const OperatorCall& call, const Signature& signature);

}  // namespace belay
