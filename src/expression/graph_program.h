#pragma once

#include <span>

#include "belay/expression/graph.h"
#include "numerics/program.h"

namespace belay {

// A graph's nodes as the loops that their instructions would run.
struct GraphProgram {
  // The program's operands: the graph's stores, then the loads that they need.
  struct Port {
    GraphStep step;
    unsigned index;
    ElementType type;
  };

  // Up to the stores, with a reduction's results as an input; or only up to `reduction`, with its source as
  // the output.
  GraphProgram(const Call& call, std::span<const GraphNode> nodes, const GraphNode* reduction = nullptr);

  std::span<const Port> outputs() const { return {ports, program.output_count()}; }
  std::span<const Port> inputs() const { return {ports + program.output_count(), ports + port_count}; }

  Program program;
  Port ports[Program::kMaxOperands];
  unsigned port_count = 0;
  bool is_valid = true;
  bool selects = false;  // So a result need not depend on every input.
};

}  // namespace belay
