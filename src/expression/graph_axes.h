#pragma once

#include <span>

#include "belay/expression/tiles.h"
#include "exe_graph/runtime/shape.h"

namespace belay {

// Adds an outer axis, as part of the last one if every input walks the two as one.
void append(GraphAxes& space, const GraphAxes::Axis& axis);

// Of dense inputs. Throws an Error if one does not broadcast to the output.
GraphAxes broadcast_axes(std::span<const gert::Shape> inputs, const gert::Shape& output);

}  // namespace belay
