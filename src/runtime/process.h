#pragma once

namespace belay {

// Call before starting threads or taking locks. From the first call on, a forked child cannot use the
// runtime: there it throws an Error that says so.
void claim_process();

// True in a child forked after the runtime was first used.
bool is_forked_child();

}  // namespace belay
