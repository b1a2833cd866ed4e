// A source with cube and vector code is compiled twice, and the same inline function may then mean two
// things. So every function of the cube's object gets a name of its own. Variables keep theirs: they are
// global memory, which both kinds of core share.
#pragma once

#include "compiler/unit.h"

namespace belay {

// Whether any of the cube's work is left in the object, now that dead code is gone.
bool uses_cube(const std::filesystem::path& object);

// For a source that has only cube kernels, whose object also holds the host's code.
void set_apart_cube_object(const std::filesystem::path& object, const std::filesystem::path& scratch);

// Joins the two objects of one source into `output`. The host's code comes from the vector core's.
void join_objects(const Unit& unit, const std::filesystem::path& vector, const std::filesystem::path& cube,
                  const std::filesystem::path& output);

}  // namespace belay
