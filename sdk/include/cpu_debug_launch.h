// Programs include this to launch with <<<>>> in CPU mode, which here needs nothing beyond the usual.
#pragma once

#include "acl/acl.h"
#include "tikicpulib.h"
