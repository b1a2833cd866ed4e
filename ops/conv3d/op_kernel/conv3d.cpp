#include "conv3d_kernel.h"

extern "C" __global__ __aicore__ void conv3d(GM_ADDR x, GM_ADDR filter, GM_ADDR bias, GM_ADDR y,
                                             GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIC_ONLY);
  REGISTER_NONE_TILING;
  GET_TILING_DATA_WITH_STRUCT(Conv3d::Tiling, data, tiling);
  using Bias = AscendC::Std::conditional_t<AscendC::IsSameType<DTYPE_X, half>::value, half, float>;
  Conv3d::Kernel<DTYPE_X, Bias>(data, x, filter, bias, y).Process();
}
