#pragma once

// Matches a call's tensors against the ports that an operator defines.

#include <span>

#include "operator/target.h"

namespace belay {

// "Add", or "Add node 'sum'".
std::string subject_of(const Target& target, const OperatorCall& call);

// Calls `visit(port, tensors)` for each port in order. The counts must have been checked.
template <class Side, class Visit>
void for_each_port(const std::vector<PortDefinition>& ports, Side& side, const Visit& visit) {
  size_t first = 0;
  for (size_t port = 0; port < ports.size(); ++port) {
    visit(ports[port], std::span(side.tensors).subspan(first, side.count_at(port)));
    first += side.count_at(port);
  }
}

// Throws unless each port has as many tensors as it takes, and every required attribute is there.
void check_counts(const Target& target, const OperatorCall& call);

// The first combination that the tensors' dtypes and formats fit. DT_UNDEFINED and FORMAT_ALL fit any. Throws
// an error that lists what was given and what is allowed.
size_t match_combination(const Target& target, const OperatorCall& call);

// Ports that have a tensor show its dtype; the others, the combination's.
Signature signature_at(const Target& target, size_t combination, const OperatorCall& call = {});

// "x1 DT_FLOAT, x2 DT_FLOAT, y DT_FLOAT"
std::string describe(const Target& target, const Signature& signature);
// "x1 DT_FLOAT[2, 3], ..."
std::string describe_tensors(const Target& target, const OperatorCall& call);

}  // namespace belay
