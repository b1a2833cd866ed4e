// A product by the Matmul object, on every cube core.
#pragma once

#include "acl/acl.h"
#include "tiling/tiling_api.h"
#define ASCENDC_CUBE_ONLY
#include "lib/matmul_intf.h"

using namespace AscendC;

constexpr int kCores = 24;

template <class T>
__aicore__ inline GlobalTensor<T> Global(GM_ADDR address) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
  return tensor;
}

template <class T>
using Rows = MatmulType<TPosition::GM, CubeFormat::ND, T>;

// With scales, which both factors share, b is held by columns.
template <class Factor, class Result>
__global__ __cube__ void WithMatmul(GM_ADDR a, GM_ADDR b, GM_ADDR scales, GM_ADDR c, TCubeTiling t) {
  using T = typename Factor::T;
  const int down = Ceil(t.M, t.singleCoreM);
  const int row = GetBlockIdx() % down * t.singleCoreM, column = GetBlockIdx() / down * t.singleCoreN;
  TPipe pipe;
  Matmul<Factor, Factor, Rows<Result>> mm;
  REGIST_MATMUL_OBJ(&pipe, nullptr, mm, &t);
  mm.SetTail(Std::min(t.singleCoreM, t.M - row), Std::min(t.singleCoreN, t.N - column));
  mm.SetTensorA(Global<T>(a)[row * t.Ka]);
  mm.SetTensorB(Global<T>(b)[scales ? column * t.Kb : column], scales != nullptr);
#if __NPU_ARCH__ == 3510
  if (scales) {
    mm.SetTensorScaleA(Global<fp8_e8m0_t>(scales)[row * t.Ka / 32]);
    mm.SetTensorScaleB(Global<fp8_e8m0_t>(scales)[column * t.Kb / 32]);
  }
#endif
  mm.IterateAll(Global<Result>(c)[row * t.N + column]);
  mm.End();
}

template <class Factor, class Result>
int Multiply(uint8_t* c, uint8_t* a, uint8_t* b, uint8_t* scales, int m, int n, int k) {
  matmul_tiling::MultiCoreMatmulTiling request;
  request.SetDim(kCores);
  request.SetOrgShape(m, n, k);
  TCubeTiling tiling;
  if (request.GetTiling(tiling) != 0) return -1;
  WithMatmul<Factor, Result><<<tiling.usedCoreNum, nullptr, nullptr>>>(a, b, scales, c, tiling);
  return aclrtSynchronizeDevice();
}
