#include "kernel_operator.h"

// Where the repository's own build would have copied them.
#include "../helper/step.h"
#include "../inc/store.h"
#include "shift_key.h"

template <int dtype>
__global__ __aicore__ void shift(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  if (workspace == nullptr) return;
  using T = typename TypeFromId<dtype>::type;
  REGISTER_TILING_DEFAULT(Step);
  GET_TILING_DATA(step, tiling);
  Store<T>(y, *reinterpret_cast<__gm__ T*>(x) + step.size + OPTION);
}
