// The tensor API: tensors that carry their layouts, and the copies and products between them.
#pragma once

#include "kernel_operator.h"

#if __NPU_ARCH__ != 3510
#error "the tensor API needs an Ascend 950 (--npu-arch=dav-3510)"
#endif

#include "tensor_api/atom/copy.h"
#include "tensor_api/atom/mmad.h"
