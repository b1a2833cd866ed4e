#include "kernel_operator.h"
#include "kernel_operator_list_tensor_intf.h"
#include "register/op_impl_registry.h"  // As a header shared with the host may.

#ifndef OFFSET
#define OFFSET 0
#endif

using namespace AscendC;

extern "C" __global__ __aicore__ void scaled_sum(GM_ADDR xs, GM_ADDR bias, GM_ADDR y, GM_ADDR workspace,
                                                 GM_ADDR tiling) {
  GET_TILING_DATA(data, tiling);
  assert(GetUserWorkspace(workspace) == workspace);
  ListTensorDesc list(xs);
  GlobalTensor<DTYPE_Y> sums;
  sums.SetGlobalBuffer(reinterpret_cast<__gm__ DTYPE_Y*>(y));
  for (uint32_t i = 0; i < data.length; ++i) {
    DTYPE_Y sum = sums.GetValue(i);
    for (uint32_t term = 0; term < list.GetSize(); ++term) sum += list.GetDataPtr<DTYPE_XS>(term)[i];
    if (TILING_KEY_IS(1)) {
      sums.SetValue(i, sum * data.factors.scale + OFFSET);
    } else if (TILING_KEY_IS(2)) {
      sums.SetValue(i, sum * data.factors.scale + *reinterpret_cast<__gm__ DTYPE_BIAS*>(bias));
    }
  }
}
