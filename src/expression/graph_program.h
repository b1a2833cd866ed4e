#pragma once

#include <span>

#include "belay/expression/graph.h"
#include "numerics/program.h"

namespace belay {

// A graph's nodes as the loops that their instructions would run.
struct GraphProgram {
  // The program's operands: the graph's stores, then the loads that they need.
  struct Port {
    unsigned index;
    ElementType type;
  };

  GraphProgram(const Call& call, std::span<const GraphNode> nodes);

  Program program;
  Port ports[Program::kMaxOperands];
  unsigned port_count = 0;
  bool is_valid = true;
  bool selects = false;  // So a result need not depend on every input.
};

}  // namespace belay
