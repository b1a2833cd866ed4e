#pragma once

#include <ATen/ATen.h>

#include "torch_npu/csrc/framework/utils/OpPreparation.h"
