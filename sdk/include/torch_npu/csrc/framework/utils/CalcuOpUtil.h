#pragma once

#include <ATen/ATen.h>

#include <string>
#include <vector>

#include "torch_npu/csrc/framework/utils/OpPreparation.h"

// The usual helper header for calling aclnn counts on these.
using std::string;
using std::vector;
