#pragma once

#include "check/threads/site_history.h"

namespace belay::simt {

// A quick screen for races between threads: whether two may use one unit of 2^shift bytes, and one write it.
// Never wrongly false. The sites that write come first.
bool may_share_a_unit(std::span<const SiteHistory* const> sites, int shift);

}  // namespace belay::simt
