#include "kernel_operator.h"

#if ORIG_DTYPE_X != DT_FLOAT || FORMAT_X != FORMAT_ND
#error "the port's macros are wrong"
#endif

extern "C" __global__ __aicore__ void prefix(GM_ADDR x, GM_ADDR count, GM_ADDR y, GM_ADDR shape,
                                             GM_ADDR workspace, GM_ADDR tiling) {
  GET_TILING_DATA(data, tiling);
  AscendC::GlobalTensor<float> values;
  values.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x));
  uint64_t kept = 0;
  for (uint32_t i = 0; i < data.length; ++i) {
    const float value = values.GetValue(i);
    if (value > 0) reinterpret_cast<__gm__ float*>(y)[kept++] = value;
  }
  reinterpret_cast<__gm__ uint64_t*>(shape)[0] = 1;
  reinterpret_cast<__gm__ uint64_t*>(shape)[1] = kept;
}
