#pragma once

#include "collective/cluster.h"

namespace belay {

// Reads the JSON of a rank table, of version 1 or 2. Throws an Error that names the field at fault.
Cluster parse_rank_table(std::string_view text);
Cluster read_rank_table(const std::string& path);

}  // namespace belay
