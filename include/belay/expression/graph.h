#pragma once

// An expression graph as data, for the library to run in one pass over global memory.

#include "belay/device/region.h"
#include "belay/expression/tiles.h"

namespace belay {

// What one of the toolkit's nodes does, and what its `code` is.
enum class GraphStep : uint8_t {
  None,
  Load,        // The input's index.
  Store,       // The output's index.
  Copy,        // Of a tensor, or of a scalar to every element.
  Arithmetic,  // An Op. The addend of MulAdd comes first.
  Function,    // A Function.
  Cast,        // A RoundMode.
  Compare,     // A Comparison. The result has one bit for each element.
  Select,      // A SelectMode. The bits come first.
  Reduce,      // An Op.
};

struct GraphNode {
  struct Argument {
    static constexpr int16_t kScalar = -1;

    ElementType type;  // As this node sees it.
    int16_t node;
    uint64_t scalar;
  };

  GraphStep step;
  uint8_t code;
  ElementType type;
  Argument arguments[3];
};

struct GraphPorts {
  Region inputs[kMaxGraphInputs];
  Region outputs[kMaxGraphInputs];
};

// Runs the calling core's part of the graph as one instruction. Returns false, having touched nothing, if
// only the nodes' own instructions would do the right thing.
bool run_fused(const Call& call, const GraphNode* nodes, unsigned node_count, const GraphAxes& space,
               const GraphPorts& ports, int64_t core, int64_t cores);

// The same for all of a graph that has one reduction, of at least one element.
bool run_fused(const Call& call, const GraphNode* nodes, unsigned node_count, const GraphAxes& kept,
               const GraphAxes& reduced, const GraphPorts& ports);

}  // namespace belay
