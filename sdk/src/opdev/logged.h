#pragma once

#include "belay/operator/aclnn_executor.h"

namespace belay {

// Hand-written aclnn functions expect statuses and null pointers, not exceptions. These log what `body`
// throws.
aclnnStatus logged_status(FunctionRef<void()> body);

// For a body that adds to the executor, which cannot run after a failure.
aclnnStatus logged_step(aclOpExecutor* executor, FunctionRef<void(aclOpExecutor&)> body);

}  // namespace belay
