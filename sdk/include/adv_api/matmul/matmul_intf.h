// Matmul as most kernels use it. ASCENDC_CUBE_ONLY, if defined before this, makes it the cube core's object.
#pragma once

#include "adv_api/matmul/matmul.h"

namespace belay {

inline void init_matmuls() {}
template <class Object>
void init_matmuls(Object&) {}
template <class Object, class... Rest>
void init_matmuls(Object& object, const void* tiling, Rest&&... rest) {
  object.Init(static_cast<const TCubeTiling*>(tiling));
  init_matmuls(rest...);
}

// On the card the cube core serves the vector cores' requests until they end. In Belay they do the work.
template <class Object, class... Rest>
BELAY_API bool has_only_to_serve(const Object&, const Rest&...) {
  return leaves_matmul_to_vector_cores("REGIST_MATMUL_OBJ") && !Object::kIsDualMaster;
}

}  // namespace belay

namespace AscendC {

// Operators get this from the vendor's Matmul headers. The pack lets one of their own be preferred.
template <class T, class... None>
constexpr T CeilDiv(T value, T divisor, None...) {
  return divisor == 0 ? 0 : (value + divisor - 1) / divisor;
}

}  // namespace AscendC

#ifdef ASCENDC_CUBE_ONLY
#define BELAY_MATMUL MatmulImpl
#define REGIST_MATMUL_OBJ(tpipe, workspace, ...) \
  ((void)(tpipe), (void)(workspace), belay::init_matmuls(__VA_ARGS__))
#else
#define BELAY_MATMUL MatmulClient
#define REGIST_MATMUL_OBJ(tpipe, workspace, ...)     \
  if (belay::has_only_to_serve(__VA_ARGS__)) return; \
  (void)(tpipe), (void)(workspace), belay::init_matmuls(__VA_ARGS__)
#endif
#define REGIST_MATMUL_OBJ_STATIC REGIST_MATMUL_OBJ
#define REGIST_CUBE_OBJ REGIST_MATMUL_OBJ

namespace AscendC {

template <class A_TYPE, class B_TYPE, class C_TYPE, class BIAS_TYPE = C_TYPE, const auto& MM_CFG = CFG_NORM,
          class MM_CB = MatmulCallBackFunc<>, MATMUL_POLICY_DEFAULT_OF(MatmulPolicy)>
using Matmul = BELAY_MATMUL<A_TYPE, B_TYPE, C_TYPE, BIAS_TYPE, MM_CFG, MM_CB, MATMUL_POLICY>;

}  // namespace AscendC

#undef BELAY_MATMUL
